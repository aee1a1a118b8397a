"""Many simulated samples at once: the methods compared, and the map of verdicts."""
