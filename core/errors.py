"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where it can, the remedy."""


class ColumnError(InputError):
    """A column in use could not be read as what it seems to hold."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column
