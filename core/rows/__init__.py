"""Finding that rows are not independent, where the user has declared nothing."""
