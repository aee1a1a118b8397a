"""Predictions against statsmodels and scikit-learn, and on rows as people bring them."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from core import InputError, check, read_table
from core.sample.new_rows import reading_notes


def table(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": rng.normal(50, 10, rows),
            "b": rng.lognormal(size=rows),
            "soil": rng.choice(["clay", "loam", "sand"], rows, p=[0.5, 0.3, 0.2]),
            "w": rng.uniform(0.5, 3, rows),
        }
    )
    signal = 0.1 * frame.a + 0.02 * (frame.a - 50) ** 2 + 2 * np.log(frame.b)
    return frame.assign(y=30 + signal + 3 * (frame.soil == "sand") + rng.normal(size=rows))


FORMULAS = {"a": "a", "b": "b", "soil": "soil", "a²": "I(a**2)", "log(b)": "np.log(b)"}


@pytest.mark.parametrize("procedure", ["forward", "all"])
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("logged", [False, True])
def test_least_squares_equals_statsmodels(procedure, weights, logged):
    frame, new = table(), table(30, seed=1).set_axis(range(100, 130))
    report = check(
        frame,
        "y",
        ["a", "b", "soil"],
        extra_terms=[("square", "a"), ("log", "b")],
        hierarchy=True,
        procedure=procedure,
        weights=weights,
        log_response=logged,
    )
    terms = [FORMULAS[term.name] for term in report.model.terms]
    assert len(terms) >= (5 if procedure == "all" else 4)
    formula = f"{'np.log(y)' if logged else 'y'} ~ {' + '.join(terms)}"
    expected = smf.wls(formula, frame, weights=frame.w if weights else 1.0).fit().predict(new)
    found = report.predict(new.drop(columns="y"))
    assert found.index.equals(new.index)
    assert_allclose(found.prediction, np.exp(expected) if logged else expected, rtol=1e-9)
    assert ((found.low < found.prediction) & (found.prediction < found.high)).all()


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("extra", [0, 90])
def test_ridge_equals_scikit_learn(weights, extra):
    frame = table(70)
    noise = np.random.default_rng(2).normal(size=(70, extra)) + frame.y.to_numpy()[:, None] / 4
    frame = frame.join(pd.DataFrame(noise).add_prefix("n"))
    fitted, new = frame[:60], frame[60:]
    predictors = list(frame.columns.drop(["y", "w"]))
    report = check(fitted, "y", predictors, procedure="ridge", weights=weights)
    x = pd.get_dummies(frame[predictors], dtype=float).drop(columns="soil_clay")
    w = fitted.w / fitted.w.mean() if weights else None
    scaler = StandardScaler().fit(x[:60], sample_weight=w)
    peer = Ridge(alpha=report.to_dict()["model"]["penalty"])
    peer.fit(scaler.transform(x[:60]), fitted.y, sample_weight=w)
    found, expected = report.predict(new), peer.predict(scaler.transform(x[60:]))
    ordinary = (found.note == "").to_numpy()  # among 900 values, one lies far enough out to be held
    assert ordinary.sum() >= 9
    assert_allclose(found.prediction[ordinary], expected[ordinary])


@pytest.mark.parametrize("procedure", ["forward", "all", "ridge"])
@pytest.mark.slow
def test_intervals_cover_skewed_noise(procedure):
    rng, covered = np.random.default_rng(0), []
    for _ in range(8):
        frame = pd.DataFrame(rng.normal(size=(2100, 5)), columns=list("abcde"))
        frame["y"] = frame.a + frame.b + rng.exponential(size=2100)
        found = check(frame[:100], "y", procedure=procedure).predict(frame[100:])
        covered.append([(frame.y[100:] < found.low).mean(), (frame.y[100:] > found.high).mean()])
    assert_allclose(np.mean(covered, axis=0), 0.05, atol=0.025)


def test_odd_rows_get_a_prediction_and_a_note():
    frame = table()
    report = check(frame, "y", ["a", "b", "soil"], extra_terms=[("log", "b")], procedure="all")
    new = pd.DataFrame(
        {
            "a": [50, 50, 50, np.nan, frame.a.mean(), 500, 50],
            "b": [1, 1, 1, 1, 1, 1, -1],
            "soil": ["clay", " CLAY", "peat", "clay", "clay", "clay", "clay"],
        }
    )
    found = report.predict(new)
    assert np.isfinite(found[["prediction", "low", "high"]]).all().all()
    assert found.prediction[0] == found.prediction[1]
    assert found.prediction[2] == report.predict(new.assign(soil=None)).prediction[2]
    assert found.low[3] < found.low[4] < found.high[4] < found.high[3]
    alone = check(frame, "y", ["a"]).predict(new)  # no other predictor, so the mean stands in
    assert alone.prediction[3] == pytest.approx(alone.prediction[4])
    expected = ["", "", '"peat" is a new level', '"a" is missing', "", "far outside", "nearer end"]
    for note, words in zip(found.note, expected, strict=True):
        assert words in note and bool(note) == bool(words)
    assert report.predict(new[:0]).empty


def test_new_rows_that_cannot_be_used():
    report = check(table(), "y", ["a", "b"], procedure="all")
    with pytest.raises(InputError, match='no column "b", which the model needs'):
        report.predict(pd.DataFrame({"a": [1.0]}))
    with pytest.raises(InputError, match=r'"b".*row 1'):
        report.predict(pd.DataFrame({"a": [1, 2], "b": ["few", "many"]}))
    with pytest.raises(InputError, match="between 0 and 1"):
        report.predict(table(3), level=90)


def assert_taken_as_a_gap(found, expected, words):
    """In the second row alone."""
    pd.testing.assert_frame_equal(found.drop(columns="note"), expected.drop(columns="note"))
    assert words in found.note.iloc[1]
    assert found.note.iloc[::2].equals(expected.note.iloc[::2])


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (pd.DataFrame({"a": [41, 52, 63], "b": ["1.5", "many", 2]}), '"b" is not a usable number'),
        (pd.DataFrame({"a": [41, 52, 63], "b": [1.5, np.inf, 2]}), '"b" is not a usable number'),
        (b"a,b\n41,1.5\n52,#oops\n63,2\n", '"b" is not a usable number'),
        (b"a;b\n41;1,5\n52;viel\n63;2\n", '"b" is not a usable number'),
        (pd.DataFrame({"a": [41, 52, 63], "b": [1.5, -999, 2]}), '-999 is a code for "missing"'),
    ],
)
def test_one_bad_cell_is_a_gap_in_its_own_row(new, words):
    frame = table()
    frame.loc[:3, "a"] = -999
    report = check(frame, "y", ["a", "b"], procedure="all")
    found = report.predict(read_table(new).frame if isinstance(new, bytes) else new)
    expected = report.predict(pd.DataFrame({"a": [41, 52, 63], "b": [1.5, None, 2]}))
    assert_taken_as_a_gap(found, expected, words)


def test_a_cell_that_reads_two_ways_is_a_gap():
    report = check(table(), "y", ["a"], procedure="all")
    found = report.predict(pd.DataFrame({"a": [41, "1,200", 63]}))
    expected = report.predict(pd.DataFrame({"a": [41, None, 63]}))
    assert_taken_as_a_gap(found, expected, '"a" is not a usable number')


def test_new_rows_are_not_told_to_correct_a_stray_cell():
    new = read_table(b"a,b\n41,1.5\n52,12O\n63,2\n70,3\n")
    assert "12O" in " ".join(new.notes) and "12O" not in " ".join(reading_notes(new))


def test_the_cells_beside_a_bad_one_are_read_as_their_file_writes_them():
    frame = table().assign(day=pd.date_range("2020-01-01", periods=200), a=lambda t: 30 * t.a)
    report = check(frame, "y", ["a", "b", "day"], procedure="all", independent=True)
    text = "a;b;day\n1.410;1,5;02.03.2020\n{};2,5;{}\n1.630;0,5;04.03.2020\n"
    found, expected = (
        report.predict(read_table(text.format(*cells).encode()).frame)
        for cells in (("viel", "bald"), ("", ""))
    )
    assert_taken_as_a_gap(found, expected, '"day" is not a date')
    assert not expected.note[0]


@pytest.mark.parametrize("option", [{"difference": True}, {"lags": 1}])
@pytest.mark.parametrize("name", ["x", "y"])
def test_a_bad_cell_does_not_stop_a_series(option, name):
    frame = walk(103)
    report, new = check(frame[:100], "y", time="t", **option), frame[100:]
    bad = new.assign(**{name: new[name].astype(object).mask(new.t == 101, "oops")})
    expected = report.predict(new.assign(**{name: new[name].mask(new.t == 101)}))
    assert_taken_as_a_gap(report.predict(bad), expected, f'"{name}" is not a usable number')


def walk(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows).cumsum()
    return pd.DataFrame(
        {"t": range(rows), "x": x, "y": 80 + 2 * x + rng.normal(size=rows).cumsum()}
    )


def test_a_model_of_changes_predicts_levels():
    frame = walk()
    report = check(frame[:100], "y", time="t", difference=True)
    changes = frame.diff()
    expected = smf.ols("y ~ x", changes[1:100]).fit().predict(changes[100:])
    one_ahead = report.predict(frame[100:].sample(frac=1, random_state=0)).sort_index()
    assert_allclose(one_ahead.prediction, frame.y.shift()[100:] + expected)
    far_ahead = report.predict(frame[100:].drop(columns="y"))
    assert_allclose(far_ahead.prediction, frame.y[99] + expected.cumsum())
    widths = (far_ahead.high - far_ahead.low).to_numpy()
    assert_allclose(widths, widths[0] * np.sqrt(np.arange(1, 21)))
    assert report.equation.startswith("change in y = ")
    assert report.equation.endswith("× (change in x)")


def test_each_group_continues_its_own_series():
    frame = pd.concat([walk(30, seed).assign(firm=f"f{seed}") for seed in range(9)])
    fitted = frame[(frame.t < 29) & (frame.firm != "f8")]
    report = check(fitted, "y", ["x"], group="firm", time="t", difference=True)
    last, before = frame[frame.t == 29], frame[frame.t == 28]
    found, model = report.predict(last.drop(columns="y")), report.model
    change = model.intercept + model.coefficients["x"] * (last.x.to_numpy() - before.x.to_numpy())
    assert_allclose(found.prediction[:8], (before.y.to_numpy() + change)[:8])
    assert "No earlier value" in found.note.iloc[8]


def test_the_equation_can_be_worked_by_hand():
    frame = table().assign(day=pd.date_range("2020-01-01", periods=200))
    options = {"extra_terms": [("log", "b")], "procedure": "all", "independent": True}
    report = check(frame, "y", ["b", "day", "soil"], log_response=True, **options)
    row = frame.iloc[7]
    left, right = report.equation.split(" = ", 1)
    by_hand = {
        "(days from 1970-01-01 to day)": (row.day - pd.Timestamp("1970-01-01")).days,
        **{f"[soil = {level}]": int(row.soil == level) for level in ("loam", "sand")},
    }
    for words, value in by_hand.items():
        right = right.replace(words, str(value))
    value = eval(right.translate(str.maketrans("−×", "-*", ",")), {"ln": np.log, "b": row.b})
    assert left == "ln(y)"
    assert np.exp(value) == pytest.approx(report.predict(frame[7:8]).prediction[7], rel=1e-4)
