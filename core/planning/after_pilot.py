"""From a pilot that shows no signal to the plan of a larger study."""

import math
from bisect import bisect_left
from typing import Any

import numpy as np

from ..errors import InputError
from ..ess.clusters import one_way_anova
from ..family import Logistic
from ..sample.risks import risks_with_auc
from ..sample.sample import Sample
from ..sufficiency.assess import Assessment
from .assumptions import Assumptions

_HOPEFUL = 0.3  # the largest R² to start from
_WHOLE_CLUSTERS = 0.7  # the predictors' mean ICC, above which it is taken as 1


def assumptions_after(sample: Sample, found: Assessment) -> Assumptions | None:
    """The pilot's model and rows, with half the R² that it could be hiding, as the page's stops.

    None where it shows signal, and for a series or a size that a plan cannot describe.
    """
    settings, design = sample.settings, sample.design
    if found.verdict != "no signal" or sample.units.structure == "serial":
        return None
    r2 = _hundredths(settings.assumed_r2 or min(found.r2_ceiling / 2, _HOPEFUL), 0.01, 0.99)
    known = _yes_no(design.family.centre, r2) if isinstance(design.family, Logistic) else {}
    try:
        return Assumptions.of(
            predictors=design.x.shape[1] - 1,
            procedure=settings.procedure,
            tolerance=_hundredths(settings.tolerance, 0.01, 0.5),
            **(known or _number(sample, r2)),
            **_clusters(sample),
        )
    except InputError:
        return None


def _number(sample: Sample, r2: float) -> dict[str, Any]:
    design, accepted = sample.design, sample.settings.acceptable_error
    sd = float(f"{math.sqrt(design.y @ design.y / (design.rows - 1) * design.error_unit):.3g}")
    return {"r2": r2, "sd": sd, "acceptable_error": accepted if (accepted or sd) < sd else None}


def _yes_no(share: float, r2: float) -> dict[str, Any]:
    prevalence = min(max(round(200 * share), 1), 199) / 200
    floor = (1 - r2) * prevalence * (1 - prevalence)
    stops = [n / 100 for n in range(51, 100)]
    at = bisect_left(stops[:-1], True, key=lambda a: risks_with_auc(a, prevalence).floor <= floor)
    return {"prevalence": prevalence, "auc": stops[at]}


def _clusters(sample: Sample) -> dict[str, Any]:
    design, units = sample.design, sample.units
    if (size := round(design.rows / units.count)) < 2:
        return {}
    iccs = np.nan_to_num(one_way_anova(units.codes, design.columns[:, 1:] / design.x[:, :1]).icc)
    return {
        "cluster_size": size,
        "icc": _hundredths(iccs[-1], 0, 0.99),
        "predictor_icc": 1.0 if iccs[:-1].mean() > _WHOLE_CLUSTERS else None,
    }


def _hundredths(value: float, low: float, high: float) -> float:
    return min(max(round(float(value), 2), low), high)
