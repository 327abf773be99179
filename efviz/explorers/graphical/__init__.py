"""Explorers for the lessons on graphical models. Files that start with _ are shared."""
