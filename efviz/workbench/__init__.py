"""Three tools for a user's own files: fit a column, find a graph, and query a network."""
