"""Markov networks, discrete and Gaussian."""

from efviz.graphical.gaussian_fit import fit_precision
from efviz.graphical.lasso import graphical_lasso
from efviz.graphical.network import MarkovNetwork

__all__ = ["MarkovNetwork", "fit_precision", "graphical_lasso"]
