"""Each lesson's sentences against its own pictures, at every setting and over many seeds."""

import re
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from core.teaching import conclusions
from core.teaching.dozen_points import STEPS, dozen_points
from core.teaching.figures import lessons_fitting as fitting
from core.teaching.figures import lessons_size as size
from core.teaching.marking import mark
from core.teaching.presets import GARBAGE, GARBAGE_CANDIDATES, OVERFITTING
from core.teaching.repeated_means import (
    CORRELATIONS,
    ROWS,
    WEIGHT_FALLS,
    correlated_means,
    mean_and_median,
    weighted_means,
)
from core.teaching.sweeps import Sweep
from core.teaching.three_points import DEGREES, MOST_NEW, three_points
from core.validation.trace import press


class Picture(SimpleNamespace):
    """What a chart is made from. Plotly's own figure would take a hundred times as long."""

    def update_traces(self, **_):
        return self

    def drawn(self, name):
        return np.array(next(t["y"] for t in self.traces if t.get("name") == name), float)

    def shows(self, values, axis="yaxis"):
        low, high = getattr(self, axis)["range"]
        return low <= np.min(values) and np.max(values) <= high


@pytest.fixture(autouse=True)
def plain_pictures(monkeypatch):
    monkeypatch.setattr(
        fitting.style, "figure", lambda traces, **rest: Picture(traces=traces, **rest)
    )


def figures_in(text):
    return [float(each) for each in re.findall(r"\d+\.\d+", text)]


@pytest.mark.parametrize("bend", range(11))
def test_1_the_winner_is_the_one_on_screen_and_luck_is_called_luck(bend):
    lucky = 0
    for seed, new in product(range(12), range(5, MOST_NEW + 1, 5)):
        points = three_points(new, bend, seed)
        finding, evidence = conclusions.of_three_points(points)
        pictures = [fitting.fit_through_three(points, model) for model in DEGREES]
        misses = [np.diff(p.drawn("Miss").reshape(-1, 3)[:, :2]) for p in pictures]
        line, parabola, usual_line, usual_parabola = figures_in(evidence)
        assert [line, parabola] == pytest.approx([np.mean(m**2) for m in misses], abs=0.051)
        assert pictures[0].shows(points.new_y)
        assert ("line wins" in finding, "parabola wins" in finding) == (
            line < parabola,
            parabola < line,
        )
        agreement = (line - parabola) * (usual_line - usual_parabola)
        assert ("lucky" in finding) == (agreement < 0)
        if "too few" in evidence or "fit to the noise" in evidence:
            assert finding == "On the new points the line wins."
        if "bends enough" in evidence:
            assert finding == "On the new points the parabola wins."
        lucky += "lucky" in finding
    assert lucky > 0


@pytest.mark.parametrize("seeds", [range(20), range(20, 40), range(40, 60)], ids=str)
def test_2_the_words_follow_the_curve_as_far_as_it_is_drawn(seeds):
    for seed in seeds:
        marked = mark(replace(OVERFITTING, seed=seed))
        whole, k1 = marked.curves.cross_validation.d, marked.curves.k1
        for k, held_out in product(range(OVERFITTING.candidates + 1), (False, True)):
            finding, evidence = conclusions.of_overfitting(marked, k, held_out)
            picture = fitting.growing_curves(marked, k, held_out=held_out, measure="d")
            quoted = np.array(figures_in(evidence))
            assert picture.shows(np.maximum(quoted - 0.005, 0))
            if not held_out:
                assert (np.diff(picture.drawn("Fitted rows")) <= 0).all()
                continue
            curve = picture.drawn("Held-out rows")
            steps = np.diff(curve)
            assert quoted[1] == pytest.approx(curve[-1], abs=0.0051)
            assert hasattr(picture, "annotations") == ("K1" in evidence) == (k > k1)
            if "not turned" in finding:
                assert (steps < 0).all()
            if "is falling" in finding:
                assert steps[-1] < 0 < steps.max()
            if "rose" in finding:
                assert steps[-1] > 0 and whole[k + 1 :].min() < curve.min()
            if k > k1:
                assert ("dipped lower" in evidence) == (curve[k1:].min() < curve[k1])
                names = [term.name for term in marked.curves.order[k1:k]]
                assert ("unlucky" in evidence) == any(name in marked.truth.real for name in names)


def test_3_far_below_is_said_only_when_it_is_so():
    said = []
    for seed in range(60):
        points = dozen_points(seed)
        for algorithm, step in product(points.steps, range(1, STEPS + 1)):
            picture = fitting.scores_so_far(points, algorithm, step)
            _, evidence = conclusions.of_algorithm(points, algorithm, step)
            bars, truth = np.array(picture.traces[0]["y"]), picture.drawn("True error")[0]
            assert picture.shows([*bars, truth])
            assert f"{truth:.2f}" in evidence
            if algorithm == "subsample":
                said.append("how far below" in picture.look_for)
                assert said[-1] == (bars.max() < truth / 3)
            if algorithm == "leave_one_out" and step == STEPS:
                assert ("easier" in evidence) == (bars.mean() < truth / 1.5)
                assert ("harder" in evidence) == (bars.mean() > truth * 1.5)
    assert 0.5 < np.mean(said) < 1  # "usually"


@pytest.mark.parametrize("candidates", GARBAGE_CANDIDATES)
def test_4_every_figure_that_is_quoted_is_drawn(candidates):
    for seed in range(20):
        marked = mark(replace(GARBAGE, candidates=candidates, seed=seed))
        once = press(marked.sample, marked.curves)
        finding, evidence = conclusions.of_garbage(marked, once)
        tests, errors = fitting.p_values(marked), fitting.shortcut_against_truth(marked, once)
        p = tests.drawn("“Significant”")
        assert (f"finds {len(p)} " if len(p) else "nothing") in finding
        assert (p < 0.05).all() and tests.shows(np.log10([*p, 0.05]))
        assert (" was unlucky" in evidence) == (len(p) > 0 and candidates < 14)
        assert (" was lucky" in evidence) == (len(p) == 0 and candidates > 14)
        kept, truth = errors.drawn("Chosen once").argmin(), errors.drawn("Truth")
        assert errors.shows(kept, "xaxis") and errors.shows(truth[kept])
        assert ("not misled" in errors.look_for) == ("once keeps" not in evidence) == (kept == 0)
        assert ("truth rises" in errors.look_for) == (truth[kept] > truth[0])


@pytest.mark.parametrize(
    ("rows", "own", "said"),
    [(25, 0.05, "5.0%, so it was lucky."), (25, 0.5, "50.0%."), (400, 0.5, "so it was unlucky.")],
)
def test_5_a_sample_on_the_other_side_of_the_goal_is_called_lucky_or_unlucky(rows, own, said):
    found = Sweep("rows", (25, 400), 100, *np.array([[9, 5], [2, 5], [3, 0.01]]))
    assert said in conclusions.of_one_sample(found, rows, own, 0.1)
    assert ("within" in conclusions.of_sweep(found, rows, 0.1).evidence) == (rows == 400)
    assert size.terms_kept(found, rows).shows(found.k1)
    assert size.shortfall(found, rows, 0.1).shows(np.log10(found.shortfall))


@pytest.mark.parametrize("seed", range(5))
def test_6_the_formula_meets_the_spread_and_the_median_loses_less(seed):
    designs = [(weighted_means(fall, seed), fall, True) for fall in WEIGHT_FALLS]
    designs += [(correlated_means(rho, seed), rho, False) for rho in CORRELATIONS]
    for found, strength, weighted in designs:
        finding, evidence = conclusions.of_the_mean(found, strength, weighted)
        formula, measured, *_ = figures_in(evidence)
        assert measured == pytest.approx(formula, rel=0.11)
        assert ("just one" in finding, "Nothing is lost" in evidence) == (
            formula == 1,
            formula == ROWS,
        )
        assert size.one_sample(found, weighted=weighted).shows(found.example)
    for rho in CORRELATIONS:
        sizes = mean_and_median(rho, seed)
        if "agree" in conclusions.of_the_median(sizes).finding:
            assert sizes.median == pytest.approx(sizes.mean, rel=0.1)
        else:  # an independent row's median has π/2 times the variance of its mean
            assert sizes.mean < sizes.median < np.pi / 2 * sizes.mean
