"""Explorers for the lessons on convex duality."""
