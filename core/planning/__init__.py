"""Rows needed before there are any data: assumptions → population → curve → plan."""
