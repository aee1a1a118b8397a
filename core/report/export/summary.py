"""The short form of a report, and the pieces that the long form shares with it."""

import pandas as pd

from ...errors import InputError
from ...ess.result import EffectiveSize
from ...ess.size import effective_size
from ...notes import Weight, sentences
from ...planning.after_pilot import assumptions_after
from ...terminal import printable
from ..result import Result
from ..wording.formats import r_squared
from ..wording.procedures import better_procedure
from ..wording.yes_no import interval, two_places
from .methods import methods_paragraph
from .provenance import provenance_rows

_LONGEST_EQUATION = 12  # coefficients


def accuracy_rows(report: Result) -> list[tuple[str, str, str, str]]:
    """Each measure on new data, its 90% interval, and the measure on the fitted rows."""
    if not report.assessment.has_error:
        return []
    error, (fitted, fitted_r2) = report.assessment.error, report.in_sample
    if report.sample.outcome:
        return _yes_no_accuracy(report)
    size = report.wording.size
    return [
        (
            "Error",
            size(error.estimate),
            f"{size(error.low)} to {size(error.high)}{report.wording.or_more}",
            size(fitted),
        ),
        ("R²", r_squared(error.r2), report.wording.r2_interval, r_squared(fitted_r2)),
    ]


def _yes_no_accuracy(report: Result) -> list[tuple[str, str, str, str]]:
    error, score = report.assessment.error, report.wording.amount
    if (held_out := report.diagnostics.discrimination) is None:
        return []
    measures = {"AUC": held_out.auc, "Calibration slope": held_out.calibration_slope}
    ends = f"{score(error.low)} to {score(error.high)}"
    return [
        *(
            (name, two_places(measured.estimate), interval(measured), "")
            for name, measured in measures.items()
            if measured and held_out.calibration_slope
        ),
        ("Brier score", score(error.estimate), ends, score(report.in_sample[0])),
    ]


def remaining_notes(report: Result) -> list[str]:
    """The notes, less the warnings and the one that the headline has given."""
    lighter = (note for note in report.findings if note.weight < Weight.WARNING)
    return sentences(lighter, but=["no verdict"])


def warnings(report: Result) -> list[str]:
    """They may overturn the verdict, so they follow it at once."""
    return sentences(note for note in report.findings if note.weight == Weight.WARNING)


def summary_rows(report: Result) -> list[tuple[str, str]]:
    count = len(report.model.coefficients)
    model = report.equation
    if count > _LONGEST_EQUATION:
        model = f"{count:,} coefficients, listed in the full report"
    rows = [("Model", model)]
    if report.assessment.rows_needed:
        rows.insert(0, ("Enough means", report.wording.enough))
    for name, estimate, ends, in_sample in accuracy_rows(report):
        text = f"{estimate} (90% interval {ends})"
        text += f"; {in_sample} on the fitted rows" * bool(in_sample)
        rows.append((f"{name} on new data", text))
    if power := report.diagnostics_wording.f_test_power:
        rows.append(("Power", power))
    wanting = report.verdict in ("insufficient", "borderline")
    if wanting and (better := better_procedure(report.alternatives, report.wording)):
        rows.append(("Without more rows", better.text))
    if larger := assumptions_after(report.sample, report.assessment):
        rows.append(("To plan a larger study", larger.command_line))
    if words := report.focus_wording:
        rows.append(("One effect", f"{words.effect} {words.power}".strip()))
    return rows


def summary_text(report: Result) -> str:
    rows = summary_rows(report)
    width = max(len(label) for label, _ in rows)
    blocks = [
        report.wording.headline,
        "\n".join(f"Warning: {warning}" for warning in warnings(report)),
        "\n".join(f"  {label:<{width}}  {text}" for label, text in rows),
        "\n".join(f"- {note}" for note in remaining_notes(report)),
    ]
    return printable("\n\n".join(filter(None, blocks)))


def summary_table(report: Result) -> pd.DataFrame:
    """For a workbook's first sheet, so that its numbers never travel without their meaning."""
    checks = report.diagnostics_wording
    rows = [
        ("Verdict", report.wording.headline),
        *(("Warning", warning) for warning in warnings(report)),
        *summary_rows(report),
        *(("Note", note) for note in remaining_notes(report)),
        ("Coefficients", f"{checks.errors} {checks.ignores_selection}".strip()),
        ("Methods", methods_paragraph(report)),
        *provenance_rows(report.sample.settings, report.origin),
    ]
    return pd.DataFrame(rows, columns=["item", "text"])


def data_notes(report: Result) -> list[str]:
    """What was dropped or capped: the notes that have no other place in the full report."""
    return sentences(report.findings, but=["no verdict", "structure", "worth", "assumption"])


def size_for_the_mean(report: Result) -> EffectiveSize | None:
    """Of the response as modelled, in the rows used. None for plain independent rows."""
    sample = report.sample
    roles = {
        "weights": sample.weights,
        "group": sample.groups.codes if sample.groups and sample.plan.new_groups else None,
        "strata": None if sample.strata is None else sample.strata[sample.units.codes],
        "time": sample.times if sample.plan.serial else None,
    }
    name = sample.response_name
    given = {role: f"{name} {role}" for role, values in roles.items() if values is not None}
    if not (given or sample.plan.serial):
        return None
    frame = pd.DataFrame({name: sample.response} | {given[role]: roles[role] for role in given})
    try:
        return effective_size(
            frame,
            name,
            *map(given.get, ("weights", "group", "time")),
            strata=given.get("strata"),
            find_copies=False,
            file_order=sample.plan.serial,
        )
    except InputError:  # such as a series with several rows at one time
        return None
