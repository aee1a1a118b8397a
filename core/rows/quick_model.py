"""A quick model of a few terms, whose residuals show how the rows hang together.

It is kept small on purpose. Among dependent rows, each further term explains away some of the
dependence that is being looked for.
"""

import math

import numpy as np

from ..models.forward.path import select
from ..sample.sample import Sample
from .scan import QuickFit
from .scanned import FEWEST_LEVELS

_TERMS, _ROWS_A_TERM = 3, 30
_EXACT = 1e-18  # of the response's variance: the residuals are rounding error


class QuickModel:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._fits: dict[str | None, tuple[QuickFit, set[str]]] = {}

    def without(self, name: str | None) -> QuickFit:
        """The model that makes no use of this column of the table."""
        if name is not None and name not in self._fit(None)[1]:
            name = None
        return self._fit(name)[0]

    def _fit(self, without: str | None) -> tuple[QuickFit, set[str]]:
        """With the columns that it uses."""
        if without in self._fits:
            return self._fits[without]
        sample, design, layout = self._sample, self._sample.design, self._sample.design.layout
        # A factor with many levels may be the groups themselves, or hide them.
        allowed = layout.widths < FEWEST_LEVELS - 1
        allowed[1:] &= [without not in term.sources for term in sample.terms]
        factor = design.condensed * np.append(allowed[layout.term_of_column], True)
        steps = min(_TERMS, design.rows // _ROWS_A_TERM, layout.candidates)
        path = select(factor, layout, steps, design.rows)
        rss = np.maximum(path.rss, _EXACT * path.total)
        k = int((design.rows * np.log(rss) + path.ranks * math.log(design.rows)).argmin())  # BIC
        residuals = (design.y - design.x @ path.coefficients(k)[k]) / design.root_weights
        columns = path.pivots[1 : path.ranks[k]]
        fit = QuickFit(
            design.columns[:, columns] / design.root_weights[:, None],
            residuals * (path.rss[k] > _EXACT * path.total),
        )
        terms = sample.terms_at(layout.term_of_column[columns])
        self._fits[without] = fit, {name for term in terms for name in term.sources}
        return self._fits[without]
