"""The verdict for a yes/no response, in that field's terms: events, AUC and the Brier score."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...diagnostics.discrimination import Discrimination, Measured
from ...notes import Note, Remedy
from ...phrases import counted, quoted
from ...sample.outcome import FEWEST_EVENTS, Outcome
from .formats import number
from .verdict import Wording

AUC = (
    "The AUC is the chance that a row with the event is rated above one without: 1 is perfect, "
    "0.5 a coin toss."
)
SLOPE = "A calibration slope of 1 means that the chances hold; below 1 they are too extreme."


def two_places(value: float) -> str:
    """Or three, so that an AUC short of 1 is not shown as perfect."""
    return f"{value:.{2 + (0.995 <= value < 1)}f}".replace("-", "−")


def interval(measured: Measured) -> str:
    return f"{two_places(measured.low)} to {two_places(measured.high)}"


def with_interval(measured: Measured) -> str:
    return f"{two_places(measured.estimate)} ({interval(measured)})"


@dataclass(frozen=True, eq=False)
class YesNoWording(Wording):
    outcome: Outcome
    held_out: Discrimination | None

    @property
    def _too_few_events(self) -> bool:
        events = self.sample.response.sum()
        return bool(min(events, self.sample.rows - events) < FEWEST_EVENTS)

    @property
    def title(self) -> str:
        return "Too few events" if self._too_few_events else super().title

    @property
    def rows_in_hand(self) -> str:
        event = f"{self.sample.settings.response} = {self.outcome.event}"
        return f"{super().rows_in_hand} ({int(self.sample.response.sum()):,} with {event})"

    def events_among(self, rows: int) -> str:
        """The rarer value is the one that limits the model."""
        share = float(self.sample.response.mean())
        count = max(round(float(f"{rows * min(share, 1 - share):.2g}")), 1)
        return f", with {counted(count, 'event' if share <= 0.5 else 'non-event')},"

    @property
    def need(self) -> str:
        if not self._too_few_events:
            return super().need
        rarer = min(share := self.sample.response.mean(), 1 - share)
        return (
            f"A verdict takes at least {FEWEST_EVENTS} rows with each outcome: about "
            f"{FEWEST_EVENTS / rarer:,.0f} rows in all at this rate. A good model takes many more."
        )

    @property
    def expected(self) -> str:
        if self.held_out is None or self.held_out.calibration_slope is None:
            return super().expected
        return f"an AUC near {two_places(self.held_out.auc.estimate)}"

    def amount(self, mean_square: float) -> str:
        return number(mean_square)

    def size(self, mean_square: float, *, sign: str = "±", article: str = "a ") -> str:
        return f"{article}Brier score of {self.amount(mean_square)}"

    def figure(self, mean_square: float) -> str:
        return self.amount(mean_square)

    def errors_near(self, mean_square: float) -> str:
        return f"a Brier score near {self.amount(mean_square)}"

    @property
    def what_size_covers(self) -> str:
        error = self.assessment.error
        return (
            "The Brier score is the mean squared gap between the predicted chance and the outcome: "
            f"0 is perfect, and giving every row the same chance scores {number(error.baseline)}. "
            f"The true figure is from {number(error.low)} to {number(error.high)} (90% interval)."
        )

    @property
    def about_s1(self) -> str:
        if self.assessment.obstacle:
            return ""
        separate = self.amount(self.assessment.error.estimate)
        return (
            f"The error here is the Brier score. A separate test puts your model's at {separate}."
        )

    def notes(self) -> Iterator[Note]:
        yield from super().notes()
        event, other = quoted(self.outcome.event), quoted(self.outcome.other)
        yield Note(
            "event",
            f"This is a logistic model for the chance of {event}, as against {other}.",
            columns=(self.sample.settings.response,),
            remedies=(Remedy(f"Make {other} the event", {"event": self.outcome.other}),),
        )
