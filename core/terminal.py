"""Text that any terminal or pipe can take."""

import re
import sys
import unicodedata

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_SPELLINGS = {
    "−": "-", "–": "-", "×": "*", "·": "*", "≥": ">=", "≤": "<=", "≈": "~", "±": "+/-", "√": "sqrt",
    "→": "->", "∞": "inf", "²": "^2", "³": "^3", "’": "'", "α": "alpha", "ρ": "rho", "σ": "sigma",
}  # fmt: skip


def printable(text: str) -> str:
    """With no character by which a column's name could steer the terminal.

    Those that standard output cannot encode, as when Windows redirects it, are spelt out.
    """
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def spelt(match: re.Match[str]) -> str:
        sign = match[0]
        for form in (sign, _SPELLINGS.get(sign), unicodedata.normalize("NFKC", sign)):
            if form and form.encode(encoding, "ignore").decode(encoding) == form:
                return form
        return sign.encode("ascii", "backslashreplace").decode()

    return _BEYOND_ASCII.sub(spelt, _CONTROL.sub("\ufffd", text))
