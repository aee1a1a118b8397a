"""Finding that rows are not independent, where the user has declared nothing."""

from .find import find_structure

__all__ = ["find_structure"]
