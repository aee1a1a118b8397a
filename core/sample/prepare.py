"""From a table and settings to a Sample."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..family import Logistic
from ..limits import MAX_ROWS
from ..notes import Note, Remedy, Weight, sentences
from ..phrases import named
from ..settings import Settings
from ..tables.origin import declared_weight
from .design import Design
from .gaps import fill_gaps, gap_notes, varies
from .groups import nested, read_groups, strata_of
from .in_time import differenced, with_lags
from .in_use import InUse, rows_in_use, values_of
from .missing_codes import ask_about, code_notes, find_codes, in_use, missing_pairs, without_codes
from .ordering import dated_within_year, time_unit
from .outcome import read_target
from .past import Past
from .roles import RowPlan, choose_predictors, survey_plan, with_file_weight
from .sample import Sample
from .terms import candidate_terms, layout_of
from .units import Units
from .variables import (
    Variable,
    read_factor,
    read_predictor,
    read_test_rows,
    with_levels_ranked,
    without_missing_codes,
)
from .weights import read_weights

FEWEST_TO_FIT = 4  # a line fitted to the others leaves one degree of freedom


def prepare(frame: pd.DataFrame, settings: Settings, plan: RowPlan | None = None) -> Sample:
    """Choose the columns and rows, and build the terms.

    `plan` overrides the declared one, but not a survey's design.
    """
    settings.validate()
    frame = named_table(frame)
    settings = with_file_weight(settings, frame)
    codes = find_codes(frame, settings.missing_codes, settings.real_values)
    frame = without_codes(frame, missing_pairs(codes))
    plan = survey_plan(frame, settings) or plan or RowPlan(settings.group, settings.time)
    predictors = choose_predictors(frame, settings, plan)
    target, outcome = read_target(frame, settings)
    rows = InUse(
        np.arange(len(frame)),
        target,
        [read_predictor(frame, c, settings, predictors.cells[c.name]) for c in predictors.columns],
        Variable(name, read_weights(frame, name)) if (name := settings.weights) else None,
        read_groups(frame, plan),
        Variable(t, dated_within_year(frame, t, plan.within_year)) if (t := plan.time) else None,
        read_factor(frame, plan.strata) if plan.strata else None,
    )
    if rows.groups and rows.strata:
        rows = replace(rows, groups=nested(rows.groups, rows.strata))
    measured = [rows.response, *rows.predictors, *filter(None, [rows.times])]
    numbers = {variable.name for variable in measured if variable.levels is None}
    # Its codes may be why a column is left out.
    codes_in_use = in_use(codes, numbers, {*(v.name for v in rows.others), *predictors.left_out})
    ask_about(codes_in_use)
    notes = [*code_notes(codes_in_use, settings.missing_codes, settings.real_values)]
    notes += _file_weight(frame, settings) + _left_out(predictors.left_out)
    if settings.needs_order and rows.times is None and not plan.in_file_order:
        raise InputError("Changes and lags can be taken only in time order. Choose a time column.")
    lags = None
    if settings.lags:
        rows, lags = with_lags(rows, plan, settings, outcome, notes)
    rows, lost = rows_in_use(rows, plan, settings, notes)
    past = None
    if settings.difference:
        past = Past.of(rows.response, rows.predictors, rows.groups, rows.times, plan.within_year)
        rows = differenced(rows, past)
    response, weights = rows.response.values, values_of(rows.weights)
    _require_enough(rows, len(frame), notes)
    variables, filler = fill_gaps(_varying(rows, notes))
    notes += gap_notes(variables, filler)
    terms, not_offered = candidate_terms(variables, weights, settings)
    all_forced = len(settings.forced) == len(terms)
    x = np.concatenate([term.values(variables) for term in terms]).T
    test_rows = read_test_rows(frame, settings.test_rows) if settings.test_rows else None
    design = Design.of(x, response, layout_of(terms, settings), weights)
    units = _units(rows, plan, settings)
    return Sample(
        settings=replace(settings, procedure="all") if all_forced else settings,
        plan=plan,
        design=replace(design, family=Logistic(float(design.centre[-1]))) if outcome else design,
        units=units,
        strata=strata_of(units, rows.strata),
        terms=tuple(terms),
        variables=variables,
        filler=filler,
        response=response,
        outcome=outcome,
        weights=weights,
        groups=rows.groups,
        times=values_of(rows.times),
        time_unit=time_unit(frame, rows.times.name, rows.times.values) if rows.times else "",
        past=past,
        lags=lags,
        test_rows=None if test_rows is None else test_rows[rows.positions],
        positions=rows.positions,
        source=frame.iloc[:, :0].copy(),
        lost_rows=lost,
        left_out=predictors.left_out,
        wanting_rows=tuple(
            read_factor(frame, name).take(rows.positions) for name in predictors.wanting_rows
        ),
        missing_codes=missing_pairs(codes_in_use),
        notes=(*notes, *not_offered),
    )


def _left_out(reasons: dict[str, str]) -> list[Note]:
    """Past the first few reasons, columns are only named."""
    told, notes = list(dict.fromkeys(reasons.values()))[:5], []
    for name, why in reasons.items():
        plural = f"are not candidates. For each, {why}." if why in told else "are left out too."
        text = f'"{name}" is not a candidate: {why}.'
        notes.append(Note("left out", text, columns=(name,), plural=plural))
    return notes


def _file_weight(frame: pd.DataFrame, settings: Settings) -> list[Note]:
    if not (name := settings.weights) or name != declared_weight(frame):
        return []
    text = f'Rows are weighted by "{name}", as the file declares. Each still counts as one row.'
    undo = Remedy("Undo: use no weights", {"weights": None, "unweighted": True})
    return [Note("file weight", text, Weight.ADVICE, (name,), (undo,))]


def table_in_use(frame: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """With text for column names, and gaps for the codes that mean missing."""
    return without_missing_codes(named_table(frame), settings)


def named_table(frame: pd.DataFrame) -> pd.DataFrame:
    """With a name of its own, as text, for each column."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"The data must be a pandas DataFrame, not a {type(frame).__name__}. "
            "For a file, pass read_table(path).frame."
        )
    if len(frame) > MAX_ROWS:
        raise InputError(f"The table has {len(frame):,} rows; the limit is {MAX_ROWS:,}.")
    # Names held as objects are found several times sooner than those in pandas' own strings.
    names = pd.Index([str(name) for name in frame.columns.tolist()], dtype=object)
    if not names.is_unique:
        name = names[names.duplicated()][0]
        raise InputError(f'Two columns are named "{name}". Rename one of them.')
    return frame.set_axis(names, axis="columns")


def _require_enough(rows: InUse, rows_read: int, notes: list[Note]) -> None:
    response = rows.response
    if len(response.values) < FEWEST_TO_FIT:
        raise InputError(
            f"Only {len(response.values)} of {rows_read:,} rows can be used, and testing even one "
            f"term takes {FEWEST_TO_FIT}. {' '.join(sentences(notes))}".strip()
        )
    if np.ptp(response.values) < 1e-100:
        raise InputError(
            f'The response "{response.name}" is the same in every row that is used, so there is '
            "nothing to predict."
        )


def _varying(rows: InUse, notes: list[Note]) -> dict[str, Variable]:
    variables, constant = {}, []
    for variable in rows.predictors:
        if not varies(variable):
            constant.append(variable.name)
        elif variable.levels is None:
            variables[variable.name] = variable
        else:
            factor = with_levels_ranked(variable, rows.response.values, pairs_by_name=True)
            variables[variable.name] = factor
            seen = factor.take(np.flatnonzero(~np.isnan(factor.values)))
            counts = zip(factor.levels or (), np.bincount(seen.codes), strict=True)
            if alone := [level for level, count in counts if count == 1]:
                then = "Tested without that row, the model takes it for the most common level."
                text = f'In "{factor.name}", only one row has {named(alone)}. {then}'
                plural = f"each have a level that only one row has. {then}"
                notes.append(Note("lone level", text, columns=(factor.name,), plural=plural))
    if not variables:
        raise InputError(f"No predictor varies: {named(constant)} never changes.")
    if constant:
        text = f"Skipped as constant in the rows used: {named(constant)}."
        notes.append(Note("constant", text, columns=tuple(constant)))
    return variables


def _units(rows: InUse, plan: RowPlan, settings: Settings) -> Units:
    count = len(rows.positions)
    if plan.serial and (plan.same_groups or settings.lags):
        return Units.later(rows.times.values if rows.times else np.arange(float(count)))
    if rows.groups is None or plan.same_groups:
        return Units.blocks(count) if plan.serial else Units.rows(count)
    units = Units.groups(rows.groups.codes)
    if count - units.sizes.max() < FEWEST_TO_FIT - 1:
        raise InputError(
            f'Groups are left out in turn, but nearly all rows have the same "{plan.group}".'
        )
    return units
