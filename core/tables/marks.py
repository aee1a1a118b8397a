"""Marks after a number: a flag as in "75.4 p", an open end as in "65+", or a minus as in "5-"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .spellings import FLAG, matches
from .table import Floats, Mask, Rows

FEW_CODES = 10  # no more distinct values than this can be codes for categories


def without_flags(words: pa.Array) -> tuple[pa.Array, bool]:
    """The distinct cells less their flags, where they are measurements rather than "1 a", "1 b"."""
    if not matches(words, rf"\d{FLAG}$").any():
        return words, False
    bare = pc.replace_substring_regex(words, rf"(\d){FLAG}$", r"\1")
    numbers = bare.filter(matches(bare, r"^[-−]?[\d.,' ]+$"))
    measured = len(numbers.unique()) > FEW_CODES or matches(numbers, r"\d[.,]\d").any()
    return (bare, True) if measured and len(numbers) > len(words) / 2 else (words, False)


def read_trailing_signs(
    values: Floats, minus: Mask, plus: Mask, counts: Rows, stored: Floats
) -> tuple[Floats, str | None]:
    """What the column shows "1939-" and "65+" to mean, and how to say so. NaN where it does not.

    `values` are those of the distinct cells without their sign; `stored` are the column's others.
    """
    signed = minus | plus
    if not signed.any():
        return values, None
    rest = np.r_[values[~signed], stored]
    rest = np.unique(rest[~np.isnan(rest)])
    low, high = (rest[0], rest[-1]) if len(rest) else (np.inf, -np.inf)
    bottom, top = minus & (values <= low), plus & (values >= high)
    may_be_open = (bottom | top)[signed].all() and minus.sum() <= 1 and plus.sum() <= 1
    are_bands = not len(rest) and (values[minus] == np.floor(values[minus])).all()  # 50-, 55-, 60-
    if not (may_be_open or are_bands or plus.any()):
        return np.where(minus, -values, values), "Numbers that end in a minus were read as negative"
    # One small "3-" under larger amounts may as well be a debit.
    repeated_or_far = counts[minus].sum() > 1 or (values[minus] > (high - low) / 2).all()
    if may_be_open and len(rest) > FEW_CODES and (plus.any() or repeated_or_far):
        ends = [
            f"{values[m][0]:.10g} or {w}" for m, w in ((minus, "less"), (plus, "more")) if m.any()
        ]
        return values, f"An open end ({', '.join(ends)}) was read as its bound"
    return np.where(signed, np.nan, values), None
