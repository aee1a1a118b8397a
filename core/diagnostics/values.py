"""The diagnostics as plain values that make strict JSON."""

import math
from dataclasses import asdict
from typing import Any

from .diagnostics import Diagnostics
from .focus import Focus
from .robust import Estimate


def as_values(found: Diagnostics) -> dict[str, Any]:
    table, stability, opinions = found.coefficients, found.stability, found.opinions
    paper, omissions = found.paper_check, found.omissions
    held_out = found.discrimination
    slope = held_out.calibration_slope if held_out else None
    return {
        "focus": found.focus and _focus(found.focus),
        "coefficient_table": {
            "errors": table.errors,
            "intercept": _estimate(table.intercept),
            "coefficients": {name: _estimate(slope) for name, slope in table.slopes.items()},
        },
        "auc": held_out and asdict(held_out.auc),
        "calibration_slope": slope and asdict(slope),
        "separated": found.final.separated,
        "sign_conflicts": [asdict(conflict) for conflict in found.sign_conflicts],
        "stability": {
            "resamples": stability.resamples,
            "steps": stability.steps,
            "shares": dict(stability.shares),
            "twins": [asdict(pair) for pair in stability.twins],
        },
        "f_test": {
            "terms": list(found.f_test_terms),
            "expected_error": found.assessment.f_test_error.estimate,
        },
        "residual_checks": {
            "paper": paper and asdict(paper) | {"identity": paper.identity},
            "reset": found.reset and asdict(found.reset),
            "terms_tried": omissions.tried,
            "omitted": [
                {
                    "name": one.term.name,
                    "extra_term": None if one.offered else list(one.recipe),
                    "share": one.share,
                    "p_value": one.p_value,
                }
                for one in omissions.found
            ],
            "log_response": found.log_advice and asdict(found.log_advice),
        },
        "influential_rows": [
            {key: value for key, value in asdict(row).items() if key != "index"}
            for row in found.influential_rows
        ],
        "second_opinions": asdict(opinions)
        | {"riley": opinions.riley and asdict(opinions.riley) | {"rows": opinions.riley.rows}},
    }


def _estimate(estimate: Estimate | None) -> dict[str, Any]:
    low, high = (estimate and estimate.interval) or (None, None)
    return {
        "estimate": estimate and estimate.value,
        "standard_error": estimate and estimate.standard_error,
        "df": estimate.df if estimate and math.isfinite(estimate.df) else None,
        "p_value": estimate and estimate.p_value,
        "low": low,
        "high": high,
    }


def _focus(focus: Focus) -> dict[str, Any]:
    return {
        "term": focus.name,
        **_estimate(focus.estimate),
        "adjusted_for": list(focus.adjusted_for),
        "double_selection": focus.selected,
        "obstacle": focus.obstacle,
        "detectable_effect": focus.detectable,
        "power": focus.power,
        "rows_needed": focus.rows_needed and asdict(focus.rows_needed),
    }
