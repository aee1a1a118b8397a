"""Does the verdict mean what it says? Pilots drawn from populations whose truth is known."""
