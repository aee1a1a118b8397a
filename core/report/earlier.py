"""A check that was saved, as far as a later one shows it beside itself."""

from dataclasses import dataclass

from ..notes import Note, Weight
from ..phrases import counted
from ..sample.sample import Sample
from ..settings import Settings


@dataclass(frozen=True)
class Earlier:
    version: str  # of SampleCheck
    settings: Settings
    rows: int
    error: float | None  # expected mean squared error
    headline: str
    summary: str  # as it printed
    learning: tuple[tuple[float, float], ...]  # rows and error; none from a format 1 JSON

    def notes(self, sample: Sample, headline: str) -> list[Note]:
        """For a later check. The same check with another answer is a warning."""
        if headline == self.headline:
            return []
        rows = counted(self.rows, "row")
        text = f"The saved check ({rows}, SampleCheck {self.version}) said: {self.headline}"
        if (self.rows, self.settings) == (sample.rows, sample.settings):
            return [Note("earlier", f"This was worked out afresh. {text}", Weight.WARNING)]
        return [Note("earlier", text, Weight.ADVICE)]
