"""Column names and the levels of text columns, tidied so that one thing has one spelling."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pyarrow as pa

from ..phrases import listed, quoted

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # AA, Aa and aa differ only in case, and do differ
_MOST_LEVELS = 5000  # more distinct values than this are names or free text


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def unique_names(names: list[str], notes: list[str]) -> list[str]:
    """Names for all columns: blank ones are numbered, and repeats get (2), (3) and so on."""
    names = [tidy(name) for name in names]
    taken, seen, result, renamed = set(names), set(), [], []
    copies: dict[str, int] = defaultdict(lambda: 1)
    for position, name in enumerate(names, 1):
        new = stem = name or f"column {position}"
        while new in seen or (new != name and new in taken):
            copies[stem] += 1
            new = f"{stem} ({copies[stem]})"
        seen.add(new)
        result.append(new)
        if new != name:
            renamed.append(quoted(new))
    if renamed and any(names):
        notes.append(f"Columns with a blank or repeated name are called {listed(renamed)}.")
    return result


def merge_levels(cells: pa.Array) -> tuple[pa.Array, list[str]]:
    """Give levels that differ only in case, spacing or a final point their commonest spelling.

    Returns the cells and a phrase for each spelling that was replaced.
    """
    encoded = cells.dictionary_encode()
    distinct = len(encoded.dictionary)
    if distinct > _MOST_LEVELS or distinct == len(cells) > 20:  # names, not levels
        return cells, []
    spellings = [tidy(word) for word in encoded.dictionary.to_pylist()]
    counts = np.bincount(encoded.indices.drop_null().to_numpy(), minlength=len(spellings))
    # Among words, single letters are symbols whose case tells them apart, as in S and s.
    symbols = any(len(spelling) > 2 for spelling in spellings) and len(spellings) > 6
    keys = [word if symbols and len(word) == 1 else _key(word) for word in spellings]
    uses: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for key, spelling, count in zip(keys, spellings, counts.tolist(), strict=True):
        uses[key][spelling] += count
    # Ties go by the spelling itself, so that the order of the rows does not matter.
    best = {
        key: min((-count, len(word), word.isupper(), word) for word, count in used.items())[-1]
        for key, used in uses.items()
    }
    merged = [
        f"{quoted(word)} as {quoted(best[key])}"
        for key, used in uses.items()
        for word in used
        if word != best[key]
    ]
    levels = pa.array([best[key] or None for key in keys], pa.string())
    return levels.take(encoded.indices), merged


def _key(spelling: str) -> str:
    key = unicodedata.normalize("NFKC", spelling).casefold()
    return spelling if _GENOTYPE.fullmatch(key) else key.removesuffix(".") or key
