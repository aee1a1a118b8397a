"""From bytes to text."""

import logging

from .table import ReadError

logging.getLogger("bs4").addHandler(logging.NullHandler())  # its warnings are not for users


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that was chosen or else found."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except UnicodeError:
            message = f'The file cannot be read in the encoding "{encoding}".'
            raise ReadError(message, "encoding") from None
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    return decoded.unicode_markup or "", str(decoded.original_encoding)
