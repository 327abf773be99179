"""Explorers for the lessons on estimation. Files that start with _ hold what they share."""
