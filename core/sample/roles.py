"""Which column plays which part, and how the rows hang together."""

from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError
from ..limits import MAX_LEVELS
from ..options import Role
from ..progress import pulse
from ..settings import Settings, settings_of_form
from ..tables.origin import assumed_encoding, declared_weight
from .columns import Column, describe_column
from .survey import survey_design


@dataclass(frozen=True)
class RowPlan:
    """How the rows depend on each other, declared or found, and so which question is answered."""

    group: str | None = None
    time: str | None = None
    in_file_order: bool = False  # neighbouring rows are alike, and there is no time column
    within_year: tuple[str, ...] = ()  # the quarter, month, … where `time` is only the year
    same_groups: bool = False  # new rows come from these groups, so the group may be a predictor
    near_copies: bytes = field(default=b"", repr=False)  # each row's set; see `sets`
    drop_copies: bool = False
    ignored: tuple[str, ...] = ()  # columns that only label the copies, or groups that are new
    found: bool = False  # in the data, and not declared
    distinct: tuple[int, int] | None = None  # so many of so many rows, where copies were found
    ungrouped_rows: bool = False  # the group that was found has gaps
    strata: str | None = None  # of a survey; a group's label holds only within its stratum

    @property
    def sets(self) -> Ints | None:
        """A number for each of the frame's rows, the same for those that are nearly the same."""
        return np.frombuffer(self.near_copies, np.int64) if self.near_copies else None

    @property
    def new_groups(self) -> bool:
        """Whether whole groups, or sets of near-copies, are held out."""
        return bool(self.near_copies) or (self.group is not None and not self.same_groups)

    @property
    def question(self) -> str | None:
        """As `predict_for` spells it; None without groups."""
        return "new_groups" if self.new_groups else "same_groups" if self.group else None

    @property
    def serial(self) -> bool:
        return not self.new_groups and (self.time is not None or self.in_file_order)


@dataclass(frozen=True)
class Predictors:
    columns: tuple[Column, ...]
    left_out: dict[str, str]  # column: why it is no candidate
    wanting_rows: tuple[str, ...]  # those of them that more rows would let in
    cells: "dict[str, pd.Series[Any]]"  # of the columns that were looked at


def survey_plan(frame: pd.DataFrame, settings: Settings) -> RowPlan | None:
    """For a survey whose strata are declared, or named as surveys name them; else None."""
    group, strata = settings.group, settings.strata
    if not (settings.independent or (settings.time and not group)):
        taken = [settings.response, settings.weights, settings.time, settings.test_rows]
        names = [name for name in frame.columns.tolist() if name not in taken]
        group, strata = survey_design(names, group, strata)
    if strata is None:
        return None
    found = tuple(n for n in (group, strata) if n and n not in (settings.group, settings.strata))
    return RowPlan(group, settings.time, ignored=found, found=group in found, strata=strata)


def require_column(frame: pd.DataFrame, name: str | None, role: str) -> None:
    if name is not None and name not in frame.columns:
        names = [str(column) for column in frame.columns]
        close = [column for column in names if column.casefold() == name.casefold()]
        close = close or get_close_matches(name, names, 1)
        listed = ", ".join(f'"{column}"' for column in names[:12]) + ", …" * (len(names) > 12)
        hint = f'Did you mean "{close[0]}"?' if close else f"The columns are {listed}."
        if (encoding := assumed_encoding(frame)) and not "".join(names).isascii():
            hint += f" The text was read as {encoding}: if names look wrong, choose the encoding."
        raise InputError(f'There is no column "{name}" to use as {role}. {hint}')


def with_file_weight(settings: Settings, frame: pd.DataFrame) -> Settings:
    """With the weight that the file declares, unless that column was given another part."""
    name = declared_weight(frame)
    parts = [getattr(settings, role) for role in ("response", *settings_of_form(Role))]
    if settings.weights or settings.unweighted or name is None:
        return settings
    is_taken = name in (*parts, *(settings.predictors or ()), *settings.forced)
    return settings if is_taken else replace(settings, weights=name)


def choose_predictors(frame: pd.DataFrame, settings: Settings, plan: RowPlan) -> Predictors:
    """The columns that terms are made from: those named, or else every usable one."""
    roles = {
        "the response": settings.response,
        "the weights": settings.weights,
        "the group": settings.group,
        "the strata": settings.strata,
        "the time": settings.time,
        "the marker of test rows": settings.test_rows,
    }
    taken: dict[str, str] = {}
    for role, name in roles.items():
        require_column(frame, name, role)
        if name in taken:
            raise InputError(f'"{name}" cannot be both {taken[name]} and {role}.')
        if name is not None:
            taken[name] = role

    # A forced name that is no column may be a function of one; the terms settle that.
    named = [name for name in settings.forced if name in frame.columns]
    named += [name for term in settings.extra_terms for name in term[1:]]
    named += settings.predictors or ()
    retyped = (*settings.factors, *settings.numeric)
    for name in (
        *named,
        *retyped,
        *(name for name, _ in (*settings.missing_codes, *settings.real_values)),
    ):
        require_column(frame, name, "a predictor")
    if settings.response in named:
        raise InputError(f'"{settings.response}" cannot be both the response and a predictor.')

    asked = plan.same_groups and (settings.group or settings.predict_for or settings.time)
    named += [plan.group] if asked and plan.group else []
    by_default = settings.predictors is None
    names = frame.columns if by_default else dict.fromkeys([*(settings.predictors or ()), *named])
    wanted = set(named)
    columns, left_out, wanting_rows = [], {}, []
    cells = {}
    for name in names:
        if name not in wanted and name in taken:
            continue
        if name in plan.ignored:
            labelled = {plan.group: "groups", plan.strata: "survey's strata"}.get(name, "copies")
            left_out[name] = f"it only labels the {labelled}"
            continue
        pulse()
        cells[name] = frame[name]
        column = describe_column(frame, name, cells[name])
        if plan.same_groups and name == plan.group and name not in settings.numeric:
            if (levels := frame[name].nunique()) > MAX_LEVELS:
                left_out[name] = f"it has {levels:,} groups, and the limit is {MAX_LEVELS}"
            else:
                columns.append(Column(name, "factor"))
        elif column.left_out and name not in wanted and name not in retyped:
            left_out[name] = column.left_out
            wanting_rows += [name] * column.wants_rows
        else:
            columns.append(column)
    if not (columns or settings.lags):
        why = "".join(f' "{name}": {reason}.' for name, reason in list(left_out.items())[:5])
        raise InputError(f'There is no column to predict "{settings.response}" from.{why}')
    return Predictors(tuple(columns), left_out, tuple(wanting_rows), cells)
