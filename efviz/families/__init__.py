"""Exponential families: p(x) = exp(⟨φ(x), θ⟩ − g(θ)) against a base measure."""

from efviz.families.base import ExponentialFamily
from efviz.families.multinomial import Multinomial

__all__ = ["ExponentialFamily", "Multinomial"]
