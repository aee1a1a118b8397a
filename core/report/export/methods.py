"""A paragraph for a paper's methods section: what was done to this sample, and what came of it."""

from collections.abc import Iterator

from ...logistic import PRIOR_SD
from ...phrases import counted, listed, named
from ...sample.missing_codes import spelled
from ...sample.splits import PARTS
from ...settings import FUNCTIONS
from ..result import Result
from ..wording.dependence import groups_for, how_rows_were_taken
from ..wording.formats import r_squared
from ..wording.gaps import gap_methods
from ..wording.yes_no import with_interval
from .provenance import version

_OUTCOMES = {
    "sufficient": "the sample was therefore judged sufficient",
    "borderline": "the sample lies within that range, so it was judged borderline",
    "insufficient": "the sample was therefore judged insufficient",
}


def methods_paragraph(report: Result) -> str:
    parts = (
        _data(report),
        _selection(report),
        _error(report),
        _sufficiency(report),
        _leaks(report),
        _one_effect(report),
    )
    return " ".join(sentence for part in parts for sentence in part)


def _data(report: Result) -> Iterator[str]:
    sample, settings, plan = report.sample, report.sample.settings, report.sample.plan
    of_read = f" of the {sample.rows_read:,}" * (sample.rows < sample.rows_read)
    yield (
        f"We used SampleCheck {version()} (random seed {settings.seed}) to assess whether the "
        f"sample was large enough for a {sample.design.family.name} regression of "
        f'"{sample.response_name}", using '
        f"{sample.rows:,}{of_read} observations."
    )
    if codes := [f'{spelled(code)} in "{name}"' for name, code in sample.missing_codes]:
        yield f"We recoded {listed(codes, 20)} as missing."
    if outcome := sample.outcome:
        events = int(sample.response.sum())
        yield f'The event was "{outcome.event}" ({events:,} observations), not "{outcome.other}".'
    yield from gap_methods(sample)
    if plan.drop_copies:
        yield "Observations found to be copies of others were counted once."
    if settings.weights:
        yield f'Observations were weighted by "{settings.weights}".'
    yield from how_rows_were_taken(sample)
    if sample.strata is not None:
        yield (
            f"{'Clusters' if plan.group else 'Observations'} were sampled within the strata of "
            f'"{plan.strata}" ({sample.strata.max() + 1:,} in all), and standard errors were '
            "estimated by Taylor linearisation within strata."
        )
    if settings.independent:
        yield "Observations were assumed to be independent."
    if settings.difference:
        yield "The response and the numeric predictors were differenced."
    if sample.units.structure != "independent" or sample.weights is not None:
        worth = round(report.assessment.dependence.effective_rows)
        yield f"The effective sample size for the regression was about {worth:,}."


def _selection(report: Result) -> Iterator[str]:
    sample, curves, trial = report.sample, report.curves, report.assessment.trial
    selects = trial.procedure.selects
    candidates = counted(
        len(sample.terms) - len(sample.forced), "candidate term" if selects else "term"
    )
    if kinds := [name for name in FUNCTIONS if any(t.function == name for t in sample.terms)]:
        candidates += f" (including transformations: {', '.join(kinds)})"
    offered = [name for term in sample.terms[len(sample.forced) :] for name in term.sources]
    if offered:
        candidates += f" from {named(list(dict.fromkeys(offered)), 30)}"
    always = [term.name for term in sample.forced]
    if always:
        candidates += f", with {named(always, 10)} {'in every model' if selects else 'added as is'}"
    if sample.settings.hierarchy and selects:
        candidates += "; a power or product could enter only after its variables"
    limit = f", up to a limit of {curves.max_terms}," * (curves.cut_off and selects)
    validation = f"{limit} by {_cross_validation(report)}"
    yield trial.procedure.method(trial.model.fits, trial.model.size, candidates, validation)
    if report.verdict != "no signal":
        if selects:
            names = [term.name for term in curves.order[: report.k1]]
            which = f" ({named(names, 10)})" if names else ""
            yield f"This gave {counted(report.k1, 'term') if names else 'no term'}{which}."
        return
    test = "permutation" if sample.units.structure == "independent" else "sign-flipping"
    if (signal := report.assessment.signal).found:
        yield (
            f"A {test} test pointed to some relation (p = {signal.p_value:.3f}), but no model "
            "predicted held-out observations better than the mean."
        )
        return
    yield (
        f"A {test} test found no evidence that the candidates predict the response "
        f"(p = {signal.p_value:.2f}){', so no term was selected' * selects}."
    )


def _parts(report: Result) -> int:
    """That were left out in turn."""
    trial = report.assessment.trial
    return report.curves.parts if trial.procedure.selects else trial.parts


def _cross_validation(report: Result) -> str:
    units, parts = report.sample.units, _parts(report)
    if units.later_only:
        return f"predicting each of {units.count - 1} later blocks from the rows before it"
    if units.structure == "serial":
        gap = f" and a gap of {counted(units.gap, 'observation')} on each side" * (units.gap > 0)
        return f"cross-validation with {units.count} contiguous blocks{gap}"
    if parts < units.count:
        return (
            f"{parts}-fold cross-validation{' of whole clusters' * (units.structure == 'grouped')}"
        )
    return f"leave-one-{'cluster-' * (units.structure == 'grouped')}out cross-validation"


def _error(report: Result) -> Iterator[str]:
    error, size = report.assessment.error, report.wording.size
    if report.assessment.obstacle:
        return

    if report.sample.outcome:
        yield from _yes_no_error(report)
        return

    def root(mean_square: float) -> str:
        return size(mean_square, sign="")

    sample, trial = report.sample, report.assessment.trial
    blocks = "time" if sample.plan.time else "neighbouring rows"
    folds = {"grouped": " of whole clusters", "serial": f" of contiguous blocks of {blocks}"}
    runs = "run once" if error.repeats == 1 else f"run {error.repeats} times"
    how = f"{PARTS}-fold cross-validation{folds.get(sample.units.structure, '')}"
    how += " (each predicted from earlier rows only)" * sample.units.later_only
    if trial.procedure.selects:
        how += f" at that number of terms, {runs} with selection inside each fold"
    else:
        how = f"{how} of that model, {runs}" if error.repeats else _cross_validation(report)
    yield (
        f"By {how}, the root mean squared error on new data was "
        f"{root(error.estimate)} (90% interval {root(error.low)} to {root(error.high)}"
        f"{report.wording.or_more}) and R² was {r_squared(error.r2)}."
    )
    if sample.units.structure != "independent":
        yield "That R² compares the model with the mean of the same training rows."
    if (raised := error.raised_by) >= 0.005:
        yield (
            f"That error includes an allowance of {raised:.0%} for the number of rows relative to "
            "their autocorrelation."
        )


def _yes_no_error(report: Result) -> Iterator[str]:
    error, found = report.assessment.error, report.diagnostics
    brier, trial = report.wording.amount, report.assessment.trial
    said = [
        f"the Brier score was {brier(error.estimate)} ({brier(error.low)} to {brier(error.high)})"
    ]
    if (held_out := found.discrimination) and held_out.calibration_slope:
        said.insert(0, f"the AUC was {with_interval(held_out.auc)}")
        said.append(f"the calibration slope was {with_interval(held_out.calibration_slope)}")
    inside = " with selection inside each fold" * trial.procedure.selects
    brier_by = "" if error.repeats else f" ({_cross_validation(report)} for the Brier score)"
    repeated = "repeated " * (error.repeats != 1)
    how = f"{repeated}{PARTS}-fold cross-validation{inside}{brier_by}"
    yield f"By {how}, with 90% intervals, {listed(said)}."
    if report.diagnostics.is_shrunk:
        yield "The penalty was added to the deviance of a logistic model."
    if trial.procedure.selects:
        yield "Terms were ordered by least squares, and each model was fitted as a logistic one."
    if _parts(report) == report.sample.rows:
        yield "Single observations were left out by a one-step approximation."
    if found.final.separated:
        yield f"Because of separation, coefficients had a normal prior with an SD of {PRIOR_SD:g}."


def _sufficiency(report: Result) -> Iterator[str]:
    found, words, needed = report.assessment, report.wording, report.assessment.rows_needed
    if found.obstacle:
        why = "the fit was exact" if found.obstacle == "exact fit" else f"it had {found.obstacle}"
        yield f"The sample's size could not be judged, because {why}."
        return
    if needed is None:
        yield words.need
        return
    supposing = f", supposing a true R² of {report.sample.settings.assumed_r2}"
    afresh = " with outcomes drawn from a fitted model" * bool(report.sample.outcome)
    yield (
        "The sample size required was estimated by simulating the whole procedure on samples "
        f"resampled from the data{afresh}{supposing * (found.verdict == 'no signal')}, taking "
        f'"enough" to mean {words.enough}.'
    )
    if needed.estimate is None:
        outcome = "No sample size is expected to achieve that"
        outcome += ", although the sample cannot rule it out" * (
            bool(needed.low) and found.verdict != "borderline"
        )
    else:
        top = f"to {needed.high:,}" if needed.high else "or more"
        span = f"80% range {needed.low:,} {top}"
        outcome = f"That takes about {needed.estimate:,} observations ({span})"
        outcome += groups_for(report.sample, needed.estimate)
    if needed.estimate is None and found.verdict == "borderline":
        yield f"{outcome}, though the range of the estimate includes the present size."
    else:
        yield "; ".join(filter(None, [outcome, _OUTCOMES.get(found.verdict or "")])) + "."


def _leaks(report: Result) -> Iterator[str]:
    if report.leaks:
        yield (
            f"The candidates included {named(report.leaks, 12)}, which may hold the response in "
            "another form and so flatter these figures."
        )


def _one_effect(report: Result) -> Iterator[str]:
    if power := report.diagnostics_wording.f_test_power:
        yield f"Tests were at the 5% level. {power}"
    if words := report.focus_wording:
        others = counted(len(words.focus.adjusted_for), "other candidate")
        whole = f", in the {words.focus.rows:,} observations with no missing value in them"
        whole *= words.focus.rows < report.sample.rows
        adjusted = f", adjusted for {others}" * bool(words.focus.adjusted_for)
        yield f"One coefficient was examined separately with robust errors{adjusted}{whole}."
        yield from filter(None, [words.effect, words.power])
