"""Everything that is asked of the recommended model, each part worked out when first wanted."""

from dataclasses import dataclass
from functools import cached_property

from ..arrays import Floats
from ..models.forward.path import Path, select
from ..models.procedures import ALL_TERMS
from ..sample.sample import Sample
from ..sufficiency.assess import Assessment
from ..validation.curves import Curves
from .carry_over import Decorrelated
from .coefficients import (
    CoefficientTable,
    SignConflict,
    coefficient_table,
    shrunk_table,
    sign_conflicts,
)
from .fit import Fit
from .focus import Focus, focus_on
from .influence import InfluentialRow, influential_rows
from .omitted import Addition, Omissions, look_for_omissions, reset
from .opinions import Opinions, second_opinions
from .residuals import LogAdvice, PaperCheck, log_advice, paper_check
from .stability import Stability, stability


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostics:
    sample: Sample
    curves: Curves
    assessment: Assessment

    @property
    def is_shrunk(self) -> bool:
        return not isinstance(self.assessment.trial.model.fits, Path)

    @cached_property
    def fit(self) -> Fit:
        """Least squares on the model's terms."""
        design, model = self.sample.design, self.assessment.trial.model
        if not self.is_shrunk:
            return Fit.along(model.fits, design.columns, model.size)
        return Fit.along(
            ALL_TERMS.fit(design) if model.size else self.curves.path, design.columns, 0
        )

    @property
    def residuals(self) -> Floats:
        """Observed less predicted, in the response's units."""
        design = self.sample.design
        left = design.family.residuals(self.assessment.trial.model.coefficients, design.columns)
        residuals: Floats = left / design.root_weights * design.scale[-1]
        return residuals

    @property
    def predictions(self) -> Floats:
        return self.sample.response - self.residuals

    @property
    def has_residuals(self) -> bool:
        """Whether anything but rounding is left over. If not, the residual checks are empty."""
        y = self.sample.design.y
        return self.assessment.obstacle != "exact fit" and self.fit.rss > 1e-20 * float(y @ y)

    @cached_property
    def coefficients(self) -> CoefficientTable:
        if self.is_shrunk:
            return shrunk_table(self.sample, self.assessment.trial.model)
        return coefficient_table(self.sample, self.fit)

    @cached_property
    def sign_conflicts(self) -> tuple[SignConflict, ...]:
        return () if self.is_shrunk else sign_conflicts(self.sample, self.fit)

    @cached_property
    def stability(self) -> Stability:
        return stability(self.sample, self.curves, self.assessment.forward.model.size)

    @property
    def f_test_terms(self) -> tuple[str, ...]:
        """What forward selection by the F test keeps, forced terms aside."""
        path, count = self.curves.path, self.curves.f_test_terms
        if count > path.steps:
            path = select(path.factor, path.layout, count, path.rows)
        return tuple(term.name for term in self.sample.terms_at(path.order[:count]))

    @cached_property
    def paper_check(self) -> PaperCheck | None:
        return paper_check(self.sample, self.fit) if self.has_residuals else None

    @cached_property
    def reset(self) -> Addition | None:
        if not self.has_residuals:
            return None
        return reset(self._decorrelated, self.fit.fitted / self.sample.design.root_weights)

    @cached_property
    def omissions(self) -> Omissions:
        if not self.has_residuals:
            return Omissions(0, ())
        model = self.sample.terms_at(self.assessment.term_numbers)
        return look_for_omissions(self.sample, self._decorrelated, model)

    @cached_property
    def log_advice(self) -> LogAdvice | None:
        return log_advice(self.sample, self.fit) if self.has_residuals else None

    @cached_property
    def influential_rows(self) -> tuple[InfluentialRow, ...]:
        if not self.has_residuals:
            return ()
        return influential_rows(self.sample, self.fit)

    @cached_property
    def opinions(self) -> Opinions:
        return second_opinions(self.sample, self.assessment)

    @cached_property
    def focus(self) -> Focus | None:
        """Raises `InputError` if the settings name a term that is not a candidate."""
        name, effect = self.sample.settings.focus_term, self.sample.settings.smallest_effect
        return None if name is None else focus_on(self.sample, name, effect)

    @cached_property
    def _decorrelated(self) -> Decorrelated:
        return Decorrelated.of(self.sample, self.fit, self.sample.design.columns)
