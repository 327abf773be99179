"""Marginals and the log-partition function of discrete Markov networks."""

from efviz.inference.chain import forward_backward
from efviz.inference.methods import infer

__all__ = ["forward_backward", "infer"]
