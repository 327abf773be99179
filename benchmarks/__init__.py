"""Each benchmark prints ratios to a peer that is measured in the same run."""
