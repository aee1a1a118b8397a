"""What a check found, and its sentences. Figures and exports are made from this."""

from dataclasses import dataclass
from functools import cached_property

from ..diagnostics.diagnostics import Diagnostics
from ..notes import Note, Weight, by_weight, sentences
from ..sample.sample import Sample
from ..sufficiency.assess import Assessment, Verdict
from ..tables.origin import Origin
from ..validation.curves import Curves
from .model import Model, model_of
from .wording.diagnostics import DiagnosticsWording, FocusWording
from .wording.verdict import Wording, equation


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    sample: Sample
    curves: Curves
    assessment: Assessment
    origin: Origin | None  # the file that the table came from

    @property
    def verdict(self) -> Verdict | None:
        return self.assessment.verdict

    @property
    def k1(self) -> int:
        return self.assessment.k1

    @cached_property
    def model(self) -> Model:
        return model_of(self.sample, self.curves, self.k1)

    @property
    def equation(self) -> str:
        return equation(self.sample.response_name, self.model)

    @property
    def wording(self) -> Wording:
        return Wording(self.sample, self.curves, self.assessment)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self.sample, self.curves, self.assessment)

    @property
    def diagnostics_wording(self) -> DiagnosticsWording:
        return DiagnosticsWording(self.diagnostics)

    @property
    def focus_wording(self) -> FocusWording | None:
        focus = self.diagnostics.focus
        return None if focus is None else FocusWording(self.sample, focus)

    @cached_property
    def findings(self) -> list[Note]:
        """The notes as data, the most important first."""
        read = [Note("reading", text) for text in (self.origin.notes if self.origin else ())]
        return by_weight([*self.diagnostics_wording.notes(), *self.wording.notes(), *read])

    @property
    def warnings(self) -> list[Note]:
        """What may overturn the verdict."""
        return [note for note in self.wording.notes() if note.weight == Weight.WARNING]

    @property
    def notes(self) -> list[str]:
        return sentences(self.findings)
