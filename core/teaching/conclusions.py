"""What each lesson concludes: it follows the sample on screen, and says when that was luck."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..ess.result import size_text
from ..phrases import counted
from .dozen_points import STEPS, Algorithm, DozenPoints
from .marking import Marked
from .repeated_means import ROWS, MeanAndMedian, RepeatedMeans
from .sweeps import Sweep
from .three_points import DEGREES, ThreePoints

_FAR_OFF = 1.5  # times the truth, or under it by that factor

_SWEEP_FINDINGS = {
    "rows": "On average, more rows always help: they find the real terms first, then sharpen them.",
    "noise": "Less noise helps only until the real terms stand out.",
    "candidates": "Every useless candidate is another chance to be fooled.",
}
_PLATEAU = (
    " Below a noise of 1 the line goes flat: the error still shrinks, but so does the best "
    "possible error that it is held against."
)


class Conclusion(NamedTuple):
    finding: str
    evidence: str


def of_three_points(points: ThreePoints) -> Conclusion:
    if not len(points.new_x):
        return Conclusion(
            "The parabola looks perfect.",
            f"On your three points its error (the mean squared miss) is 0, and the line's is "
            f"{points.fitted_error('line'):.2g}. Now move the “New points” slider.",
        )
    here = {model: round(points.new_error(model), 1) for model in DEGREES}
    usual = {model: points.long_run_error(model) for model in DEGREES}
    winner, favourite = min(here, key=here.__getitem__), min(usual, key=usual.__getitem__)
    errors = (
        f"The line's error is {here['line']:.1f} and the parabola's {here['parabola']:.1f}. "
        f"Averaged over all possible samples they are {usual['line']:.1f} and "
        f"{usual['parabola']:.1f}"
    )
    if here["line"] == here["parabola"]:
        finding = "On these new points the two are level."
    elif winner != favourite:
        finding = f"On these new points the {winner} wins, but this sample was lucky for it."
    else:
        if favourite == "parabola":
            moral = "the truth now bends enough to pay for the extra term."
        elif points.bend:
            moral = "the truth does bend, but three points are too few to learn how."
        else:
            moral = "the parabola's perfect fit is a fit to the noise."
        return Conclusion(f"On the new points the {winner} wins.", f"{errors}: {moral}")
    return Conclusion(
        finding, f"{errors}, so the {favourite} is the better bet. Draw another sample."
    )


def of_overfitting(marked: Marked, k: int, held_out: bool) -> Conclusion:
    curves, terms = marked.curves, counted(k, "term")
    fitted, tested, k1 = curves.in_sample, curves.cross_validation.d, curves.k1
    if not held_out:
        step = "Now switch" if k == curves.max_terms else "Add them all, then switch"
        so_far = f" With {terms} it is {fitted.d[k]:.2f}, and R is {fitted.r[k]:.2f}." * (k > 0)
        return Conclusion(
            "On the fitted rows, every term helps."
            if k
            else "With no terms, it predicts the mean.",
            f"The error starts at {fitted.d[0]:.2f}.{so_far} {step} on the test.",
        )
    both = (
        f"With {terms} the error is {fitted.d[k]:.2f} on the fitted rows and {tested[k]:.2f} on "
        "held-out rows."
    )
    if k > k1:
        return _past_the_turn(marked, k, both)
    rose = np.diff(tested[: k + 1]) >= 0
    if not k:
        finding = "With no terms, there is nothing to overfit."
    elif rose[-1]:
        finding = "The held-out error rose at this step, but it has a lower point to come."
    elif rose.any():
        finding = "After a rise, the held-out error is falling."
    else:
        finding = "The held-out error has not turned yet."
    luck = " A curve from so few rows wobbles by luck." * bool(rose.any())
    if k == curves.max_terms:
        return Conclusion(finding, f"{both} This sample was lucky: in most, it is rising by now.")
    return Conclusion(finding, f"{both}{luck} Keep adding terms.")


def _past_the_turn(marked: Marked, k: int, both: str) -> Conclusion:
    k1, tested, real = marked.curves.k1, marked.curves.cross_validation.d, marked.models.real
    said = [both, f"At the turning point, called K1, the held-out error was {tested[k1]:.2f}."]
    if tested[k1 + 1 : k + 1].min() < tested[k1]:
        said.append("It has since dipped lower, but by too little to count.")
    if missed := int(real[k1:k].sum()):
        said.append(
            f"This sample was unlucky: {counted(missed, 'real term')} came after the turn, hidden "
            "by the noise."
        )
    else:
        said.append("The later terms learn this sample's noise, which new rows do not share.")
    if garbage := marked.models.garbage(k1):
        said.append(f"By luck, K1 takes in {counted(garbage, 'useless term')}.")
    gains = f"the gains stop at {counted(k1, 'term')}" if k1 else "no term gains anything"
    return Conclusion(f"On held-out rows, {gains}.", " ".join(said))


def of_algorithm(points: DozenPoints, algorithm: Algorithm, step: int) -> Conclusion:
    scores = points.scores(algorithm)[:step]
    truth = f"The line's true error on new points is {points.true_error:.2f}."
    if algorithm == "split":
        held = counted(int(points.steps[algorithm][step - 1].left_out.sum()), "point")
        others = (
            f"The {step} splits so far gave anything from {scores.min():.2f} to {scores.max():.2f}."
            if step > 1
            else "Step on to see what another split would have said."
        )
        return Conclusion(
            "One split is simple, but its answer is down to luck.",
            f"This one tests on {held} and says the error is {scores[-1]:.2f}. {others} {truth}",
        )
    if algorithm == "leave_one_out":
        answer, luck, ratio = "Step on.", "", scores.mean() / points.true_error
        if step == STEPS:
            answer = "That is the answer, with no lucky split in it."
            if not 1 / _FAR_OFF < ratio < _FAR_OFF:
                luck = (
                    " The luck of the sample remains: these points happen to be "
                    f"{'easier' if ratio < 1 else 'harder'} to predict than new ones."
                )
        return Conclusion(
            "Leaving one out tests on every point once.",
            f"After {step} of the {STEPS} the average is {scores.mean():.2f}. {answer} "
            f"{truth}{luck}",
        )
    return Conclusion(
        "Sub-sampling measures wobble, not error.",
        f"Over {counted(step, 'sub-sample')} the line moves by D2 = {scores.mean():.2g}. {truth} "
        "D2 alone cannot say how well a model predicts. Added to the fitted error as a penalty, "
        "as in the Lab, it does help to choose the number of terms.",
    )


def of_garbage(marked: Marked, fixed_order: Floats) -> Conclusion:
    found, k, k1 = marked.curves.f_test_terms, int(fixed_order.argmin()), marked.curves.k1
    candidates = len(marked.sample.terms)
    chance = 1 - 0.95**candidates
    luck = ""
    if bool(found) != (chance > 0.5):
        luck = f", so this one was {'unlucky' if found else 'lucky'}"
    said = [
        f"With {counted(candidates, 'candidate')} it is fooled in about {chance:.0%} of "
        f"samples{luck}."
    ]
    if k:
        said.append(
            f"Cross-validation with the terms chosen once keeps {k} and claims an error of "
            f"{fixed_order[k]:.2f}; the truth is {marked.true_error[k]:.2f}."
        )
    kept = f"{k1}: it too can dip by luck, so the verdict also tests for signal" if k1 else "none"
    said.append(f"Choosing the terms again for each row left out keeps {kept}.")
    return Conclusion(
        f"The F test finds {counted(found, '“significant” term')} in pure noise."
        if found
        else "This time the F test finds nothing.",
        " ".join(said),
    )


def of_sweep(found: Sweep, value: Any, tolerance: float) -> Conclusion:
    here = found.values.index(value)
    gap = found.shortfall[here]
    where = (
        f"At a noise of {value:g}" if found.setting == "noise" else f"With {value} {found.setting}"
    )
    return Conclusion(
        _SWEEP_FINDINGS[found.setting],
        f"{where}, the average of {found.repeats} samples keeps {found.k1[here]:.1f} terms, "
        f"{found.real[here]:.1f} of them real. Its true shortfall is {gap:.1%}: "
        f"{'within' if gap <= tolerance else 'over'} the {tolerance:.0%} that counts as enough."
        f"{_PLATEAU * (found.setting == 'noise')}",
    )


def of_one_sample(found: Sweep, value: Any, shortfall: float, tolerance: float) -> str:
    """What leads up to the verdict on one sample with this true shortfall."""
    luck = ""
    if (shortfall <= tolerance) != (found.shortfall[found.values.index(value)] <= tolerance):
        luck = f", so it was {'lucky' if shortfall <= tolerance else 'unlucky'}"
    return (
        f"This seed's sample has a true shortfall of {shortfall:.1%}{luck}. A researcher cannot "
        "see that, and must judge from the sample alone. The verdict on it:"
    )


def of_the_mean(found: RepeatedMeans, strength: float, weighted: bool) -> Conclusion:
    measured = (
        f"The formula gives {found.formula:.1f}, and the spread of the {len(found.means):,} means "
        f"gives {found.measured:.1f}."
    )
    if strength == 1:
        why = "One row has all the weight" if weighted else "Every row is a copy of the first"
        return Conclusion(
            f"These {ROWS} rows are worth just one.", f"{why}, so the rest add nothing. {measured}"
        )
    finding = (
        f"For estimating the mean, these {ROWS} rows are worth about {size_text(found.formula)} "
        "independent ones."
    )
    if strength == 0:
        return Conclusion(
            finding, f"Nothing is lost when rows are equal and independent. {measured}"
        )
    return Conclusion(
        finding,
        f"{measured} The true margin of error is {(ROWS / found.formula) ** 0.5:.1f} times that "
        f"of {ROWS} independent rows. Try the far end of the slider.",
    )


def of_the_median(sizes: MeanAndMedian) -> Conclusion:
    if sizes.correlation in (0, 1):
        worth = "one row" if sizes.correlation else f"all {ROWS} rows"
        return Conclusion(
            "At the two ends, the mean and the median agree.",
            f"For both, the sample is worth {worth}, give or take the luck of the repeats. Move "
            "the slider in between.",
        )
    return Conclusion(
        "An effective size belongs to an estimate, not to the data alone.",
        f"The same {ROWS} rows are worth about {size_text(sizes.mean)} for the mean and "
        f"{size_text(sizes.median)} for the median. That does not make the median more precise: "
        "it starts out less so, and loses less to the correlation.",
    )
