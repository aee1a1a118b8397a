"""What a check has to say beside its figures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum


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


def by_weight(notes: Iterable[Note]) -> list[Note]:
    """The gravest first, less those that have nothing to say."""
    return sorted((note for note in notes if note.text), key=lambda note: -note.weight)


def sentences(notes: Iterable[Note], *, but: Iterable[str] = ()) -> list[str]:
    """The texts, but for those kinds."""
    skipped = set(but)
    return [note.text for note in notes if note.kind not in skipped]
