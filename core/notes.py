"""What a check has to say beside its figures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from .phrases import named


class Weight(IntEnum):
    """How much a note matters to someone who is about to quote the verdict."""

    DETAIL = 0  # what was dropped, assumed or capped
    ADVICE = 1  # what could be done better
    WARNING = 2  # it may overturn the verdict, and stands beside it


@dataclass(frozen=True)
class Remedy:
    """One click that answers a note."""

    label: str
    changes: Mapping[str, object]  # to the fields of `Settings`


@dataclass(frozen=True)
class Note:
    """Code looks at its kind and weight. The text is plain, and for people only."""

    kind: str
    text: str
    weight: Weight = Weight.DETAIL
    columns: tuple[str, ...] = ()  # that it is about
    remedies: tuple[Remedy, ...] = ()
    plural: str = ""  # notes that share one are merged: it follows the names of all their columns


def by_weight(notes: Iterable[Note]) -> list[Note]:
    """The gravest first, with repeats merged, and less those that have nothing to say."""
    alike: dict[tuple[str, str], list[Note]] = {}
    for note in notes:
        if note.text:
            alike.setdefault((note.kind, note.plural or note.text), []).append(note)
    return sorted(map(_merged, alike.values()), key=lambda note: -note.weight)


def _merged(notes: list[Note]) -> Note:
    first, columns = notes[0], tuple(name for note in notes for name in note.columns)
    if len(notes) == 1 or not first.plural:
        return first
    remedies = tuple(remedy for note in notes for remedy in note.remedies)
    text = f"{named(columns, 12)} {first.plural}"
    return replace(first, text=text, columns=columns, remedies=remedies)


def sentences(notes: Iterable[Note], *, but: Iterable[str] = ()) -> list[str]:
    """The texts, but for those kinds."""
    skipped = set(but)
    return [note.text for note in notes if note.kind not in skipped]
