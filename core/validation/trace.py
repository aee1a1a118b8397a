"""Running the paper's three algorithms on a sample."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..models.forward.held_out import residuals_along
from ..models.forward.path import Path, most_steps, select
from ..models.procedures import FORWARD
from ..models.size_rule import level_point
from ..notes import Note
from ..phrases import named
from ..progress import Progress, pulse, silent
from ..sample.design import Design
from ..sample.sample import Sample
from ..sample.splits import Split, holdout, repeated_fifths, testing_on
from .curves import Curve, Curves, HeldOutCurve, SubsampleCurve
from .evaluate import (
    Refit,
    cross_validate,
    null_residuals,
    null_residuals_by_unit,
    refit,
    refit_each,
    refits_afforded,
    residuals_on_test_rows,
    unit_losses,
)
from .leave_one_out import held_out_curve
from .rules import shape_of

SUBSAMPLES = 20
# For fixed terms E[D2] ≈ σ²(k + 1)/4N, and the in-sample error is optimistic by 2σ²(k + 1)/N.
_D2_TO_OPTIMISM = 8


def trace_curves(sample: Sample, progress: Progress = silent) -> Curves:
    design, units, settings = sample.design, sample.units, sample.settings
    progress("Selecting terms", 0.0)
    validated = cross_validate(FORWARD, design, units, settings.max_terms, progress)
    path, k = validated.fits, len(validated.residuals) - 1
    per_row = design.error_unit / design.rows
    coefficients, fitted = path.coefficients(k), None
    if path.refitted is not None:
        fitted = design.family.residuals(coefficients, design.columns)
    squares = path.rss[: k + 1] if fitted is None else np.vecdot(fitted, fitted)
    in_sample = Curve(squares * per_row, path.total * per_row)
    cross_validation = held_out_curve(
        validated.losses,
        float(unit_losses(null_residuals_by_unit(design, units), units).mean()),
        design.rows - units.unscored,
        design.error_unit,
    )

    split_rng, subsample_rng = np.random.default_rng(settings.seed).spawn(2)
    first_part = refit(FORWARD, design, _two_parts(sample, split_rng), k)
    usual = refits_afforded(design, path, k, SUBSAMPLES)
    subsamples = settings.subsamples or usual
    splits = islice(repeated_fifths(units, subsample_rng), max(subsamples, usual))
    refits = tuple(refit_each(FORWARD, design, splits, k, progress))

    each = [
        _moved(design, path, coefficients, fitted, fit) * per_row for fit in refits[:subsamples]
    ]
    criterion = in_sample.d + _D2_TO_OPTIMISM * np.mean(each, axis=0)
    redundant = path.redundant_terms()
    cut_off = k < design.layout.candidates - int((redundant >= design.layout.forced).sum())
    progress("Selecting by the F test", 0.0)
    f_test_terms, f_test_notes = _f_test_terms(design, path)
    return Curves(
        path=path,
        order=sample.terms_at(path.order[:k]),
        coefficients=coefficients,
        in_sample=in_sample,
        split=_split_curve(sample, first_part),
        split_order=sample.terms_at(first_part.fits.order),
        cross_validation=cross_validation,
        subsample=SubsampleCurve(np.array(each), in_sample.d, criterion, level_point(criterion)),
        residuals=validated.residuals[cross_validation.k1].copy(),
        parts=validated.parts,
        refits=refits,
        f_test_terms=f_test_terms,
        shape=shape_of(cross_validation.d, cross_validation.k1, cut_off),
        cut_off=cut_off,
        notes=f_test_notes
        + _fewer_refits(len(refits))
        + tuple(_notes(sample, path, validated.parts, cut_off and cross_validation.k1 == k, k)),
    )


def press(sample: Sample, curves: Curves) -> Floats:
    """Leave-one-row-out error along the whole sample's order. Not Algorithm 2: it flatters."""
    design, path = sample.design, curves.path
    ranks = path.ranks[: curves.max_terms + 1]
    basis, _ = np.linalg.qr(design.columns[:, path.pivots[: ranks[-1]]])
    leverage = (basis * basis).cumsum(axis=1)[:, ranks - 1].T
    residuals = residuals_along(path, design.columns, curves.max_terms)
    error: Floats = ((residuals / np.maximum(1 - leverage, 1e-12)) ** 2).mean(axis=1)
    return error * design.error_unit


def _two_parts(sample: Sample, rng: np.random.Generator) -> Split:
    marked = sample.test_rows
    if marked is None:
        return holdout(sample.units, rng)
    if not 0 < marked.sum() <= sample.rows - 3:
        raise InputError(
            f'"{sample.settings.test_rows}" marks {marked.sum():,} of the {sample.rows:,} rows for '
            "testing. It must mark at least 1, and leave at least 3 to fit on."
        )
    return testing_on(marked)


def _split_curve(sample: Sample, first_part: Refit[Path]) -> HeldOutCurve | None:
    design, (train, test) = sample.design, (first_part.split.train, first_part.split.test)
    root = design.root_weights
    weight = float(root[test] @ root[test])
    baseline = float((null_residuals(design, train[None])[0, test] ** 2).sum()) / weight
    if baseline < 1e-24:
        return None
    losses = residuals_on_test_rows(design, first_part) ** 2
    if sample.units.structure == "grouped":
        codes = sample.units.codes[test]
        losses = np.add.reduceat(losses, np.flatnonzero(np.diff(codes, prepend=-1)), axis=1)
    losses *= losses.shape[1] / weight
    return held_out_curve(losses, baseline, int(test.sum()), design.error_unit)


def _moved(
    design: Design, path: Path, coefficients: Floats, residuals: Floats | None, fit: Refit[Path]
) -> Floats:
    """Eq. 7 times N: how far a refit's predictions for all the rows lie from the whole fit's."""
    pulse()
    if residuals is None:
        # The factor stands in for the N rows: it gives any prediction the same length as they do.
        used = np.union1d(path.pivots, fit.fits.pivots)
        change = (coefficients - fit.coefficients)[:, used] @ path.factor[:, used].T
    else:
        change = residuals - design.family.residuals(fit.coefficients, design.columns)
    moved: Floats = (change * change).sum(axis=1)
    return moved


def _f_test_terms(design: Design, path: Path) -> tuple[int, tuple[Note, ...]]:
    """Where the F test stops, even past the curves' last k; or how far it was followed, and a note.

    Among thousands of candidates one always passes, until the rows run out.
    """
    layout, steps = design.layout, most_steps(design.columns, design.layout)
    if path.f_test_terms() == path.steps < steps:
        path = select(path.factor, layout, steps, design.rows, lean=True)
    terms = path.f_test_terms()
    if not steps <= terms == path.steps < layout.candidates:
        return terms, ()
    text = (
        f"Selection by the F test was followed for {terms:,} terms only, to save time. It had not "
        "stopped, so it would keep more than that."
    )
    return terms, (Note("F test", text),)


def _fewer_refits(count: int) -> tuple[Note, ...]:
    text = (
        f"Refitting takes long for this table, so it was done on {count} sub-samples in "
        f"place of {SUBSAMPLES}. The seed has a little more say in the results."
    )
    return (Note("fewer refits", text),) * (count < SUBSAMPLES)


def _notes(sample: Sample, path: Path, parts: int, still_falling: bool, k: int) -> Iterator[Note]:
    if parts < sample.units.count and sample.units.structure != "serial":
        unit = "row" if sample.units.structure == "independent" else "group"
        yield Note(
            "folds",
            f"Leaving out each {unit} by itself would take too long for this table, so the {unit}s "
            f"were left out in {parts} folds. That makes the held-out error slightly larger.",
        )
    if redundant := [term.name for term in sample.terms_at(path.redundant_terms())]:
        text = f"Skipped as redundant, being fixed by the other terms: {named(redundant)}."
        yield Note("redundant", text)
    if still_falling:
        remedy = "Raise the largest number of terms" if sample.settings.max_terms == k else ""
        yield Note(
            "cut off",
            f"The limit of {k} term{'s' * (k != 1)} was reached while the error was still falling. "
            f"{remedy or 'It takes more rows'} to see where it levels.",
        )
    units, marked = sample.units, sample.test_rows
    grouped = units.structure == "grouped"
    if grouped and marked is not None and np.isin(units.codes[marked], units.codes[~marked]).any():
        text = "The marked test rows share groups with the others, which flatters Algorithm 1."
        yield Note("test rows", text)
