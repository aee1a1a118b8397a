"""An effective sample size with its evidence, and how it prints."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from html import escape
from typing import Any, Literal, Self

from ..phrases import counted
from ..sample.roles import RowPlan
from ..terminal import printable
from .evidence import ChainEvidence, Evidence

SizeKind = Literal[
    "independent", "weights", "series", "clusters", "strata", "copies", "chains", "matrix"
]
Caution = Literal["trend", "too short", "capped", "not converged"]

ESTIMATE_NAMES = {
    "kish": "Kish's effective size, from the weights alone",
    "design": "Effective size from the linearised design effect",
    "exchangeable": "Effective size from the ICC and the group sizes",
    "icc": "Correlation within a group (ICC)",
    "autoregressive": "Effective size, autoregressive estimate",
    "geyer": "Effective size, Geyer's estimate",
    "mean": "Effective size for the mean, from split halves",
    "bulk": "Bulk effective size",
    "tail": "Tail effective size",
    "rhat": "R-hat",
}
PARAMETER_HEADINGS = {
    "name": "Parameter",
    "mean": "Mean",
    "mcse": "Monte Carlo error",
    "naive_se": "Naive error",
    "rhat": "R-hat",
    "ess_mean": "ESS mean",
    "ess_bulk": "ESS bulk",
    "ess_tail": "ESS tail",
    "ess_q05": "ESS 5%",
    "ess_q50": "ESS median",
    "ess_q95": "ESS 95%",
}
_CAUTION_OPENINGS: dict[Caution | None, str] = {
    "trend": "This series has a trend, so it has no one mean. Taken as it is, ",
    "too short": "This series is too short to judge, for how slowly it changes. As a rough guess, ",
    "not converged": "The chains have not converged. Taken as they are, ",
}


@dataclass(frozen=True, eq=False, repr=False)
class EffectiveSize:
    """How many independent rows would give a mean as precise: n_eff = σ²/Var(mean)."""

    n: int
    ess: float | None  # None where it is undefined; the first note says why
    structure: SizeKind
    method: str
    estimates: Mapping[str, float | None] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    caution: Caution | None = None
    likely_range: tuple[float, float] | None = None  # 80%, for a series
    column: str | None = None
    mean: float | None = None
    naive_se: float | None = None
    standard_error: float | None = None
    in_standard_deviations: bool = False  # the unit of both errors, where the values have none
    evidence: Evidence | None = None
    plan: RowPlan | None = None  # how the rows were taken, where nothing was declared

    @property
    def design_effect(self) -> float | None:
        """How many rows it takes to match one independent row."""
        return self.n / self.ess if self.ess else None

    @property
    def sentence(self) -> str:
        unit = "draw" if self.structure == "chains" else "row"
        if self.ess is None:
            return f"The effective size of {counted(self.n, unit)} is undefined here."
        subject = f'the mean of "{self.column}"' if self.column else "the mean"
        if self.structure == "independent":
            return f"All {counted(self.n, unit)} count in full for estimating {subject}."
        return (
            f"{_CAUTION_OPENINGS.get(self.caution, '')}{counted(self.n, unit)} "
            f"{'is' if self.n == 1 else 'are'} worth about {size_text(self.ess)} independent "
            f"{'one' if size_text(self.ess) == '1' else 'ones'} for estimating {subject}."
        )

    def noting(self, notes: Sequence[str]) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def summary(self) -> list[tuple[str, str]]:
        """The figures behind the sentence, as (label, text) pairs."""
        pairs = []
        if self.likely_range:
            pairs.append(("Likely range (80%)", " to ".join(map(size_text, self.likely_range))))
        unit = " standard deviations" if self.in_standard_deviations else ""
        if self.mean is not None:
            pairs.append(("Mean", mean_text(self.mean, self.standard_error)))
        if self.standard_error is not None and self.naive_se is not None:
            pairs.append(("Standard error, corrected", figure_text(self.standard_error) + unit))
            pairs.append(("Standard error, naive", figure_text(self.naive_se) + unit))
        if self.design_effect is not None:
            pairs.append(("Design effect", figure_text(self.design_effect)))
        return [*pairs, *self.estimate_rows(), ("Method", self.method)]

    def estimate_rows(self) -> list[tuple[str, str]]:
        return [
            (ESTIMATE_NAMES[key], _cell(key, value))
            for key, value in self.estimates.items()
            if value is not None
        ]

    def parameter_rows(self) -> list[list[str]]:
        """For MCMC chains, the headings and then one row of text per parameter."""
        if not isinstance(self.evidence, ChainEvidence):
            return []
        return [list(PARAMETER_HEADINGS.values())] + [
            [
                parameter.name,
                "-" if parameter.mean is None else mean_text(parameter.mean, parameter.mcse),
                *(_cell(key, getattr(parameter, key)) for key in list(PARAMETER_HEADINGS)[2:]),
            ]
            for parameter in self.evidence.parameters
        ]

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON: what does not apply, or cannot be estimated, is None."""
        low, high = self.likely_range or (None, None)
        result: dict[str, Any] = {
            "format": 1,
            "n": self.n,
            "ess": finite(self.ess),
            "range": {"low": finite(low), "high": finite(high)} if self.likely_range else None,
            "structure": self.structure,
            "method": self.method,
            "sentence": self.sentence,
            "caution": self.caution,
            "column": self.column,
            "mean": finite(self.mean),
            "standard_error": finite(self.standard_error),
            "naive_standard_error": finite(self.naive_se),
            "design_effect": finite(self.design_effect),
            "estimates": {key: finite(value) for key, value in self.estimates.items()},
            "notes": list(self.notes),
        }
        if isinstance(self.evidence, ChainEvidence):
            result["parameters"] = [asdict(parameter) for parameter in self.evidence.parameters]
        return result

    def __repr__(self) -> str:
        blocks = [
            textwrap.fill(self.sentence, 100),
            _aligned(self.summary(), str.ljust),
            _aligned(self.parameter_rows(), str.rjust),
            "\n".join(
                textwrap.fill(note, 100, initial_indent="- ", subsequent_indent="  ")
                for note in self.notes
            ),
        ]
        return printable("\n\n".join(block for block in blocks if block))

    def _repr_html_(self) -> str:
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return (
            f"<p><strong>{escape(self.sentence)}</strong></p>{_html_table(self.summary())}"
            f"{_html_table(self.parameter_rows())}{f'<ul>{notes}</ul>' if notes else ''}"
        )


def finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def size_text(size: float) -> str:
    """An effective size: whole rows, with one decimal under 10."""
    if size < 1:
        return f"{size:.2g}"
    return f"{round(size, 1):g}" if size < 10 else f"{size:,.0f}"


def figure_text(value: float) -> str:
    """Three significant digits, without an exponent for everyday sizes."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def mean_text(mean: float, standard_error: float | None) -> str:
    """A mean, with as many decimals as two digits of its standard error call for."""
    if not standard_error or not 1e-9 < standard_error < 1e12:
        return f"{mean:.6g}"
    return f"{mean:,.{max(0, 1 - math.floor(math.log10(standard_error)))}f}"


def _cell(key: str, value: float | None) -> str:
    if value is None:
        return "-"
    if key in ("rhat", "icc"):
        return f"{value:.3f}"
    return figure_text(value) if key in ("mcse", "naive_se") else size_text(value)


def _aligned(rows: Sequence[Sequence[str]], justify: Callable[[str, int], str]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(["", row[0].ljust(widths[0]), *map(justify, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    lines = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>" if rows else ""
