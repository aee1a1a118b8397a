"""Speed, as ratios to a peer or a baseline timed in the same run."""
