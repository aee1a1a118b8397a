"""The figures of the lab and the lessons."""
