"""How a survey was drawn: its columns, known by their usual names, and what its strata do."""

import re
from collections.abc import Hashable, Iterable

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError

# Names are compared in lower case, without their spaces, dots and underscores.
_MARKS = re.compile(r"[ ._-]")
_STRATA = re.compile(
    r"(sampling|design|pseudo|var|v|p)?strat(a|um)?(id)?|sdmvstra|x?ststr|varstr|h?v022"
)
_CLUSTERS = re.compile(r"(sampling|design|pseudo|sdmv|var|v|p|x)?psu(id)?|h?v021")
_WEIGHT = r"(weights?|wg?ht|wg?ts?)"
_WEIGHTS = re.compile(
    rf"(sampling|survey|svy|design|poststrat(ification)?|rak(ed|ing)){_WEIGHT}"
    r"|wt[a-z0-9]+([24]yr|prp)|wtdr(d1|2d)(pp)?|wtfa(s?[ac])?"  # NHANES and NHIS
    r"|x?c?llcpwt|xfinalwt|perwt\d\df"  # BRFSS and MEPS
    r"|p?wgtp\d*|perwt|hhwt|wtfinl|asecwth?|fnlwgt"  # the ACS, IPUMS and the CPS
    r"|wtss(all|nr|ps|nrps)?|pspwght|anweight"  # the General and the European Social Survey
    r"|wfstu(wt|rwt\d+)|(tot|hou|sen)wgt"  # PISA and TIMSS
)
# These may also be a petal's width or a dry weight. "Weight" and "wt" are too often a body's.
_PERHAPS_WEIGHTS = re.compile(rf"pw|weights|h?v005|finalwgt|(samp|prob|p|d|an|psp|per|hh){_WEIGHT}")


def is_survey_weight(name: str) -> bool:
    """Plainly so, by its name. A survey may have several, for its parts."""
    return bool(_WEIGHTS.fullmatch(_plain(name)))


def may_be_survey_weight(name: str) -> bool:
    return is_survey_weight(name) or bool(_PERHAPS_WEIGHTS.fullmatch(_plain(name)))


def survey_design(
    names: Iterable[Hashable], group: str | None, strata: str | None
) -> tuple[str | None, str | None]:
    """The group and the strata, completed where the table has a survey's pair of them.

    A column called "stratum" proves nothing alone, but beside primary sampling units it does.
    """
    clusters, layers = _named(names, _CLUSTERS), [strata] if strata else _named(names, _STRATA)
    if group:
        clusters = [group] if group in clusters else []
    if len(clusters) == len(layers) == 1 and clusters != layers:
        return clusters[0], layers[0]
    return group, strata


def require_no_series(group: str | None, strata: str | None, time: str | None) -> None:
    if strata and time and not group:
        raise InputError(
            "Strata do not go with a time alone. Choose the group that is followed over time, or "
            "remove one of the two."
        )


def within_strata(totals: Floats, strata: Ints) -> Floats:
    """Each unit's part of the variance of the sum of `totals`, which are units by estimates.

        n_h/(n_h - 1) × (total - its stratum's mean)²

    The totals must sum to about 0. A unit alone in its stratum is held against that 0, which errs
    on the safe side (R's `survey.lonely.psu = "adjust"`).
    """
    sizes = np.bincount(strata)
    sums = np.zeros((len(sizes), totals.shape[1]))
    np.add.at(sums, strata, totals)
    size = sizes[strata, None]
    parts: Floats = (totals - (size > 1) * sums[strata] / size) ** 2
    return parts * size / np.maximum(size - 1, 1)


def _named(names: Iterable[Hashable], pattern: re.Pattern[str]) -> list[str]:
    return [name for name in map(str, names) if pattern.fullmatch(_plain(name))]


def _plain(name: str) -> str:
    return _MARKS.sub("", str(name).lower())
