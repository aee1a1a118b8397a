"""Answers to "tick all that apply", which a survey exports as lists such as "1,3" or "Bus; Car"."""

import re
from collections import Counter
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from .spellings import MISSING_TEXT, as_mask, matches

_MOST_OPTIONS = 30
_FEWEST_ANSWERS = 12  # to tell 1,2 from a decimal comma by the pattern alone
_CODE = re.compile(r"[1-9]\d?")


def find_ticks(cells: pa.Array) -> dict[str, list[str]] | None:
    """The options in each distinct cell; None unless the column lists a few options."""
    sample = cells[:200].drop_null()
    if not matches(sample, "[,;|]").any() or matches(sample, r"\d,\d{3}|\d,0|^0,").any():
        return None
    words = cells.unique().drop_null()
    if len(words) > 5000:
        return None
    spelled = words.filter(~as_mask(pc.is_in(words, MISSING_TEXT))).to_pylist()
    mark = next((mark for mark in ";|," if any(mark in word for word in spelled)), ",")
    lists = {word: [part.strip() for part in word.split(mark)] for word in spelled}
    several = [parts for parts in lists.values() if len(parts) > 1]
    uses = Counter(part for parts in lists.values() for part in parts)
    # The same few options come back in lists of several lengths, unlike the parts of an address.
    if not (
        len(several) >= 2
        and len(uses) <= min(_MOST_OPTIONS, len(lists))
        and len({len(parts) for parts in lists.values()}) > 1
        and sum(count > 1 for count in uses.values()) >= 0.75 * len(uses)
        and all(len(set(parts)) == len(parts) and all(parts) for parts in several)
    ):
        return None
    if not all(_CODE.fullmatch(option) for option in uses):
        return None if all(re.fullmatch(r"[-\d.]+", option) for option in uses) else lists
    if mark != "," or any(len(parts) > 2 for parts in several):
        return lists
    rising = all(int(a) < int(b) for parts in several for a, b in pairwise(parts))
    fractions = all(parts[1] in ("5", "25", "75") for parts in several)
    enough = len(cells) - cells.null_count >= _FEWEST_ANSWERS
    return lists if rising and enough and not fractions else None
