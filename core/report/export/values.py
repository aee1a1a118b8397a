"""A result as plain values that make strict JSON. What does not apply is None."""

from dataclasses import asdict
from typing import Any

from ...diagnostics.values import as_values
from ...validation.curves import Curve, Curves, HeldOutCurve
from ..result import Result
from .provenance import provenance_values

FORMAT = 1


def report_values(report: Result) -> dict[str, Any]:
    sample, curves, found = report.sample, report.curves, report.assessment
    needed, known = found.rows_needed, found.has_error or found.obstacle == "exact fit"
    return {
        "format": FORMAT,
        "family": sample.design.family.name,
        "procedure": sample.procedure.name,
        "predict_for": sample.plan.question,
        "rows": {
            "read": sample.rows_read,
            "used": sample.rows,
            "effective": found.dependence.effective_rows,
            "structure": "grouped" if sample.plan.drop_copies else sample.units.structure,
        },
        "order": [term.name for term in curves.order],
        "curves": curve_values(curves),
        "k1": report.k1,
        "model": report.model.to_dict() | found.trial.procedure.tuning(found.trial.model.size),
        "f_test_terms": curves.f_test_terms,
        "shape": curves.shape,
        "verdict": report.verdict,
        "headline": report.wording.headline,
        "expected_error": {
            end: getattr(found.error, end) if known else None for end in ("estimate", "low", "high")
        },
        "expected_r2": found.error.r2 if known else None,
        "rows_needed": needed and asdict(needed),
        **as_values(report.diagnostics),
        "leaks": list(report.leaks),
        "notes": report.notes,
        **provenance_values(sample.settings, report.origin),
    }


def curve_values(curves: Curves) -> dict[str, Any]:
    subsample = curves.subsample
    return {
        "in_sample": _curve(curves.in_sample),
        "split": curves.split and _curve(curves.split),
        "cross_validation": _curve(curves.cross_validation),
        "subsample": {"d2": subsample.d2.tolist(), "k1": subsample.k1, "s1": subsample.s1},
    }


def _curve(curve: Curve) -> dict[str, Any]:
    values: dict[str, Any] = {"d": curve.d.tolist(), "r": curve.r.tolist(), "r2": curve.r2.tolist()}
    if isinstance(curve, HeldOutCurve):
        values |= {"standard_error": curve.standard_error.tolist(), "k1": curve.k1, "s1": curve.s1}
    return values
