"""Readers for the files that other tools write."""

from efviz.io.networks import read_evidence, read_network

__all__ = ["read_evidence", "read_network"]
