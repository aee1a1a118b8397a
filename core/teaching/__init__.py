"""Experiments with known truth: what the Lab and the lessons compute."""
