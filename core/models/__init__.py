"""Procedures that fit rows, and the models that they return."""
