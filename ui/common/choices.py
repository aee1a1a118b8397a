"""What a visitor chose, and the settings that follow from it. Nothing here draws or stores.

Choices are kept as they were made, and the settings are derived from them afresh. A choice that
does not fit the table or the other choices lies idle, so taking a step back gives the earlier
answer.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from core.options import Amount, Codes, Names, Recipes, Role
from core.sample.columns import Column
from core.sample.missing_codes import holds
from core.sample.roles import with_file_weight
from core.settings import OPTIONS, Settings, settings_of_form
from core.tables.origin import declared_weight

ROLES = settings_of_form(Role)

_PARTS = ("response", *ROLES)  # a column plays one of these at the most
_UNITS = ("response", "log_response", "plus_one", "difference", "family")
# A choice holds only while these are as they were when it was made.
_DEPENDS_ON: dict[str, tuple[str, ...]] = {
    "independent": ("file",),
    "predict_for": ("file", "group", "independent"),
    "lags": ("independent",),
    **dict.fromkeys(("log_response", "plus_one", "family", "event", "assumed_r2"), ("response",)),
    **dict.fromkeys(settings_of_form(Amount), _UNITS),
    "smallest_effect": (*_UNITS, "focus_term"),
}
_IN_ORDER = sorted(OPTIONS, key=lambda name: len(_DEPENDS_ON.get(name, ())))
_BLANK = vars(Settings("")) | {"response": None}


@dataclass(frozen=True, eq=False)
class Subject:
    """The table that choices are about."""

    frame: pd.DataFrame
    columns: Mapping[str, Column]
    guess: Callable[[frozenset[str]], str]  # the likeliest response, but for those columns
    preset: Settings | None = None  # an example's or a simulation's own
    file: str = ""  # its fingerprint


@dataclass(frozen=True, eq=False)
class Choices:
    values: Mapping[str, Any] = field(default_factory=dict)  # of settings, but for the predictors
    made_under: Mapping[str, str] = field(default_factory=dict)  # see _DEPENDS_ON
    removed: frozenset[str] = frozenset()  # from the predictors
    added: frozenset[tuple[str, str]] = frozenset()  # to them, each with the role that it had
    columns: frozenset[str] = frozenset()  # of the table at the last choice
    seen: frozenset[str] = frozenset()  # the columns at any choice

    def response(self, subject: Subject) -> str | None:
        """None until somebody has said which it is."""
        name = self.values.get("response", subject.preset and subject.preset.response)
        return name if name in subject.columns else None

    def settings(self, subject: Subject) -> Settings:
        chosen = self._in_force(subject)
        usual = default_predictors(chosen, subject.columns)
        wanted = set(usual) - self.removed
        wanted |= {name for name, role in self.added if role == _role(name, chosen)}
        predictors = [name for name in subject.columns if name in wanted]
        # The library takes a column for a predictor as soon as any setting names it as one.
        unused = subject.columns.keys() - wanted
        return replace(
            chosen,
            predictors=None if predictors == usual else tuple(predictors),
            forced=tuple(name for name in chosen.forced if name not in unused),
            extra_terms=tuple(term for term in chosen.extra_terms if unused.isdisjoint(term[1:])),
            factors=tuple(name for name in chosen.factors if name != chosen.response),
            independent=chosen.independent and not (chosen.group or chosen.time),
        )

    def changed(self, subject: Subject, changes: Mapping[str, Any]) -> Self:
        """After choosing these values of settings. None stands for a setting's default."""
        names = frozenset(subject.columns)
        choices = replace(self, columns=names, seen=self.seen | names)
        for name in sorted(changes.keys() - {"predictors"}, key=_IN_ORDER.index):
            choices = choices._with(subject, name, changes[name])
        if "predictors" in changes:
            choices = choices._with_predictors(subject, changes["predictors"])
        needed = {*(changes.get("forced") or ())}
        needed |= {name for term in changes.get("extra_terms") or () for name in term[1:]}
        if needed:
            now = predictors_in_use(choices.settings(subject), subject.columns)
            choices = choices._with_predictors(subject, [*now, *needed & names])
        return choices

    def _with(self, subject: Subject, name: str, value: Any) -> Self:
        before = self.settings(subject)
        value = _BLANK[name] if value is None else OPTIONS[name].tidied(value)
        values = dict(self.values)
        if name in _PARTS and value:
            values |= {part: None for part in _PARTS if getattr(before, part) == value}
        values[name] = tuple(value) if isinstance(value, list) else value
        under = _circumstances(name, vars(before), subject)
        return replace(self, values=values, made_under={**self.made_under, name: under})

    def _with_predictors(self, subject: Subject, names: list[str] | None) -> Self:
        if names is None:
            return replace(self, removed=frozenset(), added=frozenset())
        before, wanted = self.settings(subject), set(names)
        dropped = set(predictors_in_use(before, subject.columns)) - wanted
        unusual = wanted - {before.response, *default_predictors(before, subject.columns)}
        kept = frozenset(pair for pair in self.added if pair[0] not in dropped)
        return replace(
            self,
            removed=(self.removed | dropped) - wanted,
            added=kept | {(name, _role(name, before)) for name in unusual},
        )

    def _in_force(self, subject: Subject) -> Settings:
        """The choices that still apply, over the preset."""
        preset = vars(subject.preset) if subject.preset else _BLANK
        gone = self.seen - subject.columns.keys()
        found: dict[str, Any] = {}
        for name in _IN_ORDER:
            under = _circumstances(name, found, subject)
            if name in self.values and self.made_under.get(name, under) == under:
                value = self.values[name]
            else:
                holds = _circumstances(name, preset, subject) == under
                value = preset[name] if holds else _BLANK[name]
            found[name] = _fitted(name, value, subject, gone)
            if name == "response":
                in_roles = frozenset(self.values.get(role, preset[role]) for role in ROLES)
                found[name] = self.response(subject) or subject.guess(in_roles)
            elif name in ROLES and found[name] == found["response"]:
                found[name] = None
        # An emptied box of weights means none, not the file's own.
        emptied = "weights" in self.values and not found["weights"]
        found["unweighted"] = emptied and declared_weight(subject.frame) is not None
        return with_file_weight(replace(Settings(**found), predictors=None), subject.frame)


def default_predictors(settings: Settings, columns: Mapping[str, Column]) -> list[str]:
    """The columns that `check` takes as predictors when none are named."""
    taken = {getattr(settings, part) for part in _PARTS}
    retyped = {*settings.factors, *settings.numeric}
    return [
        name
        for name, column in columns.items()
        if name not in taken and (not column.left_out or name in retyped)
    ]


def predictors_in_use(settings: Settings, columns: Mapping[str, Column]) -> list[str]:
    named = settings.predictors
    return default_predictors(settings, columns) if named is None else list(named)


def are_related(some: frozenset[str], others: frozenset[str]) -> bool:
    """Whether tables with these columns are versions of each other."""
    return 3 * len(some & others) >= 2 * len(some | others)


def _role(column: str, settings: Settings) -> str:
    return next((part for part in _PARTS if getattr(settings, part) == column), "")


def _circumstances(name: str, values: Mapping[str, Any], subject: Subject) -> str:
    others = _DEPENDS_ON.get(name, ())
    return repr([subject.file if other == "file" else values.get(other) for other in others])


def _fitted(name: str, value: Any, subject: Subject, gone: frozenset[str]) -> Any:
    """Less whatever names a column or a code that this table lacks."""
    frame, option = subject.frame, OPTIONS[name]
    if not value:
        return value
    if isinstance(option, Role):
        return value if value in subject.columns else None
    if isinstance(option, Codes):
        return tuple(c for c in value if c[0] in frame.columns and holds(frame[c[0]], c[1]).any())
    if isinstance(option, Recipes):
        return tuple(recipe for recipe in value if gone.isdisjoint(recipe[1:]))
    if isinstance(option, Names):
        return tuple(item for item in value if item not in gone)
    return value
