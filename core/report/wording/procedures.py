"""How the procedures compare on these rows."""

from collections.abc import Sequence

import pandas as pd

from ...notes import Note, Remedy, Weight
from ...sufficiency.comparison import Alternative
from .verdict import Wording

HOW_COMPARED = (
    "Each error is the one that a check with that procedure quotes. The comparison fits them all "
    "to the same four fifths of the rows and tests them on the rest."
)
_OBSTACLES = {"too few rows": "Too few rows", "too large": "Not tried on a table this large"}


def switch_to(other: Alternative) -> Remedy:
    return Remedy(f"Use {other.procedure.title.lower()}", {"procedure": other.procedure.name})


def better_procedure(alternatives: Sequence[Alternative], words: Wording) -> Note | None:
    """Only where another is clearly better."""
    better = [(one.error or 0.0, one) for one in alternatives if one.clearly_better]
    if not better or words.assessment.verdict in (None, "no signal"):
        return None
    error, best = min(better, key=lambda pair: pair[0])
    return Note(
        "better procedure",
        f"With {best.procedure.title.lower()}, these same rows would give "
        f"{words.errors_near(error)} in place of {words.figure(words.assessment.error.estimate)}.",
        Weight.ADVICE,
        remedies=(switch_to(best),),
    )


def printed_alternatives(alternatives: Sequence[Alternative], words: Wording) -> pd.DataFrame:
    def against_yours(one: Alternative) -> str:
        if one.obstacle:
            return _OBSTACLES[one.obstacle]
        if one.procedure is words.sample.procedure:
            return "In use"
        if not one.clear:
            return "No clear difference"
        return "Clearly better" if one.clearly_better else "Clearly worse"

    rows = [
        (
            one.procedure.title,
            "" if one.error is None else words.size(one.error, article=""),
            against_yours(one),
        )
        for one in alternatives
    ]
    return pd.DataFrame(rows, columns=["Procedure", "Error on new data", "On the same folds"])
