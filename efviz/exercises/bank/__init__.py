"""One file for each lesson. Its `EXERCISES` maps ids that start with its name."""
