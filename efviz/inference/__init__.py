"""Marginals and the log-partition function of discrete Markov networks."""

from efviz.inference.methods import infer

__all__ = ["infer"]
