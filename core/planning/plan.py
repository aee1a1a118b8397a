"""A plan with its exports. plotly and Jinja2 are imported only when one needs them."""

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from ..progress import Progress, silent
from ..report.export.provenance import version
from ..report.report import Destination, saved
from ..terminal import printable
from .assumptions import Assumptions
from .needs import Needs
from .wording import PlanWording, Table, wording_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT = 1
_CURVE = (0.35, 0.5, 0.7, 1, 1.4, 2, 2.8)  # times the rows needed


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Needs):
    @property
    def wording(self) -> PlanWording:
        return wording_of(self)

    @property
    def paragraph(self) -> str:
        """For a proposal."""
        return self.wording.paragraph

    @property
    def figure(self) -> "Figure":
        """The learning curve, as a fresh plotly figure."""
        from ..report.export.charts import titled
        from .figure import planned_curve

        return titled(planned_curve(self))

    def __repr__(self) -> str:
        words = self.wording
        blocks = [
            f"{words.headline} {words.goal}",
            "\n".join(f"- {note}" for note in words.notes),
            f"{_aligned(words.if_weaker)}\n{words.about_weaker}",
            f"{_aligned(words.rules)}\n{words.about_rules}",
            f"For the proposal: {words.paragraph}",
        ]
        return printable("\n\n".join(blocks))

    def to_html(self, path: Destination = None) -> str:
        """The whole plan as one page. Like the JSON, it is also saved to `path`."""
        from ..report.export.html import page
        from .figure import planned_curve

        figures = {"learning_curve": planned_curve(self)}
        return saved(page("plan.html", figures, plan=self), path)

    def to_json(self, path: Destination = None) -> str:
        return saved(json.dumps(self.to_dict(), allow_nan=False, indent=2) + "\n", path)

    def to_dict(self) -> dict[str, Any]:
        """Plain values that make strict JSON. What does not apply is None."""
        rows, size = self.rows, self.given.cluster_size
        sizes = sorted({max(round(rows * times), self.fewest) for times in _CURVE}) if rows else []
        recruits = rows and self.to_recruit(rows)
        return {
            "format": FORMAT,
            "family": "logistic" if self.given.prevalence else "linear",
            "procedure": self.procedure.name,
            "headline": self.wording.headline,
            "rows_needed": asdict(self.rows_needed),
            "events_needed": rows and self.events(rows),
            "rows_to_recruit": recruits,
            "clusters_to_recruit": recruits // size if recruits and size > 1 else None,
            "exact": self.given.has_exact_formula,
            **self.population.strength,
            "expected_r2": rows and float(self.r2_at(rows)),
            "error": {
                "expected": rows and float(self.error_at(rows)),
                "goal": self.goal,
                "floor": self.floor,
            },
            "learning_curve": {"rows": sizes, "error": self.error_at(sizes).tolist()},
            "if_weaker": [
                case.population.strength | {"rows": case.rows} for case in self.if_weaker
            ],
            "power": {rule.key: rule.rows for rule in self.power},
            "rules_of_thumb": {rule.key: rule.rows for rule in self.rules_of_thumb},
            "notes": self.wording.notes,
            "paragraph": self.paragraph,
            "version": version(),
            "settings": asdict(self.given),
        }


def plan(
    predictors: int | None = None,
    r2: float | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Plan:
    """How many rows will a study need, for a model with so many predictors?

    `options` are the fields of `Assumptions`. Those that cannot be used raise `InputError`.
    """
    return Plan.of(Assumptions.of(predictors=predictors, r2=r2, **options), progress)


def _aligned(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)) for row in table)
    return "\n".join(f"  {line}".rstrip() for line in lines)
