"""Running the paper's three algorithms on a sample."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..models.forward.held_out import residuals_along
from ..models.forward.path import Path, select
from ..notes import Note
from ..phrases import named
from ..progress import Progress, silent
from ..sample.design import Design
from ..sample.sample import Sample
from .curves import Curve, Curves, HeldOutCurve, Refit, SubsampleCurve
from .leave_one_out import cross_validate, held_out_curve, unit_losses
from .rules import level_point, shape_of
from .splits import Split, holdout, repeated_fifths, testing_on

SUBSAMPLES = 20
# For fixed terms E[D2] ≈ σ²(k + 1)/4N, and the in-sample error is optimistic by 2σ²(k + 1)/N.
_D2_TO_OPTIMISM = 8


def trace_curves(sample: Sample, progress: Progress = silent) -> Curves:
    design, units, settings = sample.design, sample.units, sample.settings
    validated = cross_validate(design, units, settings.max_terms, progress)
    path, k = validated.path, len(validated.residuals) - 1
    per_row = design.error_unit / design.rows
    in_sample = Curve(path.rss[: k + 1] * per_row, path.total * per_row)
    cross_validation = held_out_curve(
        unit_losses(validated.residuals, units),
        _held_out_mean_error(sample),
        design.rows,
        design.error_unit,
    )

    split_rng, subsample_rng = np.random.default_rng(settings.seed).spawn(2)
    first_part = refit(design, _two_parts(sample, split_rng), k)
    subsamples = settings.subsamples or SUBSAMPLES
    splits = repeated_fifths(units, subsample_rng)
    refits = tuple(_refits(design, splits, max(subsamples, SUBSAMPLES), k, progress))

    coefficients = path.coefficients(k)
    redundant = path.redundant_terms()
    cut_off = k < design.layout.candidates - int((redundant >= design.layout.forced).sum())
    return Curves(
        path=path,
        order=sample.terms_at(path.order[:k]),
        coefficients=coefficients,
        in_sample=in_sample,
        split=_split_curve(sample, first_part),
        split_order=sample.terms_at(first_part.path.order),
        cross_validation=cross_validation,
        subsample=_subsample_curve(path, coefficients, refits[:subsamples], in_sample.d, per_row),
        residuals=validated.residuals[cross_validation.k1].copy(),
        refits=refits,
        f_test_terms=_f_test_terms(design, path),
        shape=shape_of(cross_validation.d, cross_validation.k1, cut_off, settings.tolerance),
        cut_off=cut_off,
        notes=tuple(_notes(sample, path, cut_off and cross_validation.k1 == k, k)),
    )


def refit(design: Design, split: Split, max_terms: int) -> Refit:
    path = select(design.columns[split.train], design.layout, max_terms)
    return Refit(split, path, path.coefficients(max_terms))


def press(sample: Sample, curves: Curves) -> Floats:
    """Leave-one-row-out error along the whole sample's order. Not Algorithm 2: it flatters."""
    design, path = sample.design, curves.path
    ranks = path.ranks[: curves.max_terms + 1]
    basis, _ = np.linalg.qr(design.columns[:, path.pivots[: ranks[-1]]])
    leverage = (basis * basis).cumsum(axis=1)[:, ranks - 1].T
    residuals = residuals_along(path, design.columns, curves.max_terms)
    error: Floats = ((residuals / np.maximum(1 - leverage, 1e-12)) ** 2).mean(axis=1)
    return error * design.error_unit


def _refits(
    design: Design, splits: Iterator[Split], count: int, max_terms: int, progress: Progress
) -> Iterator[Refit]:
    for done, split in enumerate(islice(splits, count)):
        progress("Refitting on sub-samples", done / count)
        yield refit(design, split, max_terms)


def _held_out_mean_error(sample: Sample) -> float:
    """Algorithm 2's error for the mean alone, which is not D̄(0) where terms are forced."""
    design, units = sample.design, sample.units
    root, y = design.root_weights, design.y
    starts = np.maximum(units.bounds[:-1] - units.gap, 0)
    ends = np.minimum(units.bounds[1:] + units.gap, design.rows)

    def over_training(values: Floats) -> Floats:
        before = np.append(0, values.cumsum())
        after = np.append(values[::-1].cumsum()[::-1], 0)
        total: Floats = before[starts] + after[ends]
        return total

    means = over_training(root * y) / over_training(root * root)
    return float(((y - root * means.repeat(units.sizes)) ** 2).mean())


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


def _split_curve(sample: Sample, first_part: Refit) -> HeldOutCurve | None:
    design, (train, test) = sample.design, (first_part.split.train, first_part.split.test)
    root, y = design.root_weights, design.y
    weight = float(root[test] @ root[test])
    mean = (root[train] @ y[train]) / (root[train] @ root[train])
    baseline = float(((y[test] - root[test] * mean) ** 2).sum()) / weight
    if baseline < 1e-24:
        return None
    k = len(first_part.coefficients) - 1
    losses = residuals_along(first_part.path, design.columns[test], k) ** 2
    if sample.units.structure == "grouped":
        codes = sample.units.codes[test]
        losses = np.add.reduceat(losses, np.flatnonzero(np.diff(codes, prepend=-1)), axis=1)
    losses *= losses.shape[1] / weight
    return held_out_curve(losses, baseline, int(test.sum()), design.error_unit)


def _subsample_curve(
    path: Path, coefficients: Floats, refits: tuple[Refit, ...], in_sample: Floats, per_row: float
) -> SubsampleCurve:
    # The factor stands in for the N rows: it gives any prediction the same length as they do.
    factor = path.factor[:, :-1]
    each = []
    for fit in refits:
        used = np.union1d(path.pivots, fit.path.pivots)
        change = (coefficients - fit.coefficients)[:, used] @ factor[:, used].T
        each.append((change * change).sum(axis=1) * per_row)
    criterion = in_sample + _D2_TO_OPTIMISM * np.mean(each, axis=0)
    return SubsampleCurve(np.array(each), in_sample, criterion, level_point(criterion))


def _f_test_terms(design: Design, path: Path) -> int:
    """Where the F test stops, even if that is past the curves' last k."""
    if path.f_test_terms() == path.steps < design.layout.candidates:
        path = select(path.factor, design.layout, design.layout.candidates, design.rows)
    return path.f_test_terms()


def _notes(sample: Sample, path: Path, still_falling: bool, k: int) -> Iterator[Note]:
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
