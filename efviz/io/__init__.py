"""Readers for the files that other tools write."""

from efviz.io.networks import read_evidence, read_network
from efviz.io.tables import read_table

__all__ = ["read_evidence", "read_network", "read_table"]
