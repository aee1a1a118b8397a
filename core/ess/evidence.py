"""What each kind of effective size was computed from, kept for its pictures and tables."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class WeightEvidence:
    weights: Floats  # all above 0


@dataclass(frozen=True, eq=False)
class SeriesEvidence:
    times: Floats | NDArray[np.datetime64]
    time_name: str | None  # None: the order of the file
    values: Floats  # one per time
    autocorrelations: Floats  # from lag 0
    trend: Floats | None  # the fitted line, where there is a trend


@dataclass(frozen=True, eq=False)
class ClusterEvidence:
    group_name: str
    labels: tuple[str, ...]
    codes: Ints  # each row's place in `labels`
    values: Floats
    means: Floats  # one per label


@dataclass(frozen=True)
class ParameterDiagnostics:
    """One MCMC parameter. Where `problem` is set its effective sizes are None."""

    name: str
    mean: float | None = None
    sd: float | None = None
    naive_se: float | None = None
    mcse: float | None = None  # Monte Carlo error of the mean
    ess_mean: float | None = None
    ess_bulk: float | None = None
    ess_tail: float | None = None
    ess_q05: float | None = None
    ess_q50: float | None = None
    ess_q95: float | None = None
    rhat: float | None = None
    problem: str | None = None


@dataclass(frozen=True, eq=False)
class ChainEvidence:
    labels: tuple[str, ...]
    draws: Floats  # (parameter, chain, draw)
    parameters: tuple[ParameterDiagnostics, ...]
    notes: tuple[str, ...]  # on how the draws were read


@dataclass(frozen=True, eq=False)
class MatrixEvidence:
    correlations: Floats


Evidence = WeightEvidence | SeriesEvidence | ClusterEvidence | ChainEvidence | MatrixEvidence
