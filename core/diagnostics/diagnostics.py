"""Everything that is asked of the recommended model, each part worked out when first wanted."""

from dataclasses import dataclass
from functools import cached_property

from ..arrays import Floats
from ..models.final import FinalFit
from ..models.forward.path import Path, select
from ..models.procedures import ALL_TERMS
from ..sample.sample import Sample
from ..sufficiency.assess import Assessment
from ..sufficiency.comparison import on_five_folds
from ..validation.curves import Curves
from .carry_over import Decorrelated
from .coefficients import (
    CoefficientTable,
    SignConflict,
    coefficient_table,
    shrunk_table,
    sign_conflicts,
)
from .discrimination import Discrimination, discrimination
from .fit import Fit, working_sample
from .focus import Focus, focus_on
from .influence import InfluentialRow, influential_rows
from .omitted import Addition, Omissions, look_for_omissions, reset
from .opinions import Opinions, second_opinions
from .residuals import LogAdvice, PaperCheck, log_advice, paper_check
from .stability import Stability, stability

_FEW_NEGATIVE = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostics:
    sample: Sample
    curves: Curves
    assessment: Assessment

    @property
    def is_shrunk(self) -> bool:
        return not isinstance(self.assessment.trial.model.fits, Path)

    @cached_property
    def final(self) -> FinalFit:
        model = self.assessment.trial.model
        if self.is_shrunk or not self.sample.outcome:
            return FinalFit(model.coefficients)
        return FinalFit.of(self.sample.design, model.fits.columns(model.size), model.coefficients)

    @cached_property
    def _unshrunk(self) -> tuple[Sample, Fit]:
        """Least squares on the model's terms; for a yes/no response, on its working columns."""
        sample, model = self.sample, self.assessment.trial.model
        path, k = model.fits, model.size
        if self.is_shrunk:
            path, k = ALL_TERMS.fit(sample.design) if model.size else self.curves.path, 0
        if not sample.outcome:
            return sample, Fit.along(path, sample.design.columns, k)
        coefficients = path.coefficients(0)[0] if self.is_shrunk else self.final.coefficients
        working = working_sample(sample, coefficients)
        return working, Fit.at(working.design.columns, path.columns(k), coefficients)

    @property
    def fit(self) -> Fit:
        return self._unshrunk[1]

    @cached_property
    def discrimination(self) -> Discrimination | None:
        found = self.assessment
        if not self.sample.outcome or found.obstacle:
            return None
        residuals, rows = on_five_folds(found.trial, found), found.dependence.effective_rows
        return discrimination(self.sample, residuals, rows, bool(len(found.term_numbers)))

    @property
    def residuals(self) -> Floats:
        """Observed less predicted, in the response's units."""
        design = self.sample.design
        left = design.family.residuals(self.final.coefficients, design.columns)
        residuals: Floats = left / design.root_weights * design.scale[-1]
        return residuals

    @property
    def predictions(self) -> Floats:
        return self.sample.response - self.residuals

    @property
    def has_residuals(self) -> bool:
        """Whether anything but rounding is left over. If not, the residual checks are empty."""
        y, model = self.sample.design.y, self.assessment.trial.model
        if self.is_shrunk and model.size and round(model.fits.ranks[-1]) >= len(y):
            return False  # unshrunk, its terms would fit every row
        return self.assessment.obstacle != "exact fit" and self.fit.rss > 1e-20 * float(y @ y)

    @property
    def negative_counts(self) -> float:
        """The share of predictions below 0, where the response is a count and that is many."""
        sample, y = self.sample, self.sample.response
        if (
            sample.outcome
            or sample.settings.log_response
            or y.min() != 0
            or y.max() < 2
            or (y % 1).any()
        ):
            return 0.0
        share = float((self.predictions < -1e-6).mean())
        return share * (share > _FEW_NEGATIVE)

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
        applies = self.has_residuals and not self.sample.outcome
        return paper_check(self.sample, self.fit) if applies else None

    @cached_property
    def reset(self) -> Addition | None:
        if not self.has_residuals:
            return None
        return reset(self._decorrelated, self.fit.fitted / self._unshrunk[0].design.root_weights)

    @cached_property
    def omissions(self) -> Omissions:
        if not self.has_residuals:
            return Omissions(0, ())
        model = self.sample.terms_at(self.assessment.term_numbers)
        return look_for_omissions(self._unshrunk[0], self._decorrelated, model)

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
        return second_opinions(self.sample, self.assessment, self.final.coefficients)

    @cached_property
    def focus(self) -> Focus | None:
        """Raises `InputError` if the settings name a term that is not a candidate."""
        name, effect = self.sample.settings.focus_term, self.sample.smallest_coefficient
        return None if name is None else focus_on(self.sample, name, effect)

    @cached_property
    def _decorrelated(self) -> Decorrelated:
        sample, fit = self._unshrunk
        return Decorrelated.of(sample, fit, sample.design.columns)
