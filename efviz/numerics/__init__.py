"""Numerical tools that the rest of the mathematics shares."""
