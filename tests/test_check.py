"""Inputs that trip up other tools, through the public `check`."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import InputError, check, leave_one_out, read_table


def table(rows=60, columns=4, seed=0, noise=1.0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=2 * frame["x0"] - frame["x1"] + noise * rng.normal(size=rows))


def result(frame, **options):
    """As a script sees it: strict JSON."""
    return json.loads(json.dumps(check(frame, "y", **options).to_dict(), allow_nan=False))


def curve(found):
    return found["curves"]["cross_validation"]["d"]


def mentions(found, *words):
    return any(all(word in note for word in words) for note in found["notes"])


def test_pure_noise_keeps_no_term():
    frame = table(40, 30).assign(y=np.random.default_rng(1).normal(size=40))
    found = result(frame)
    assert (found["k1"], found["verdict"], found["rows_needed"]) == (0, "no signal", None)
    assert found["model"]["coefficients"] == {}
    assert found["model"]["intercept"] == pytest.approx(frame["y"].mean())
    assert found["expected_error"]["estimate"] == pytest.approx(frame["y"].var(), rel=0.1)


def test_more_columns_than_rows():
    frame = table(12, 40)
    assert len(curve(result(frame))) == 7  # nine training rows keep two degrees of freedom
    assert len(curve(result(frame, max_terms=40))) == 10


@pytest.mark.parametrize("leak", [lambda f: 2 * f["x0"], lambda f: 32 + 1.8 * f["x0"]])
def test_exact_fit_is_called_a_possible_leak(leak):
    found = result(table().assign(y=leak))
    assert (found["k1"], found["verdict"], found["shape"]) == (1, None, "b")
    assert mentions(found, "exactly", "leak")


def test_rounded_leak_is_named():
    assert mentions(result(table().assign(z=lambda f: (f["y"] * 1.8).round(2))), '"z"', "leak")


def test_redundant_columns_are_skipped_and_named():
    frame = table()
    shares = np.random.default_rng(1).dirichlet([2, 2, 2], 60)
    wider = frame.assign(twin=frame["x0"], flat=7.0)[["flat", "x0", "twin", "x1", "x2", "x3", "y"]]
    found = result(wider)
    assert mentions(found, "redundant", '"twin"') and mentions(found, "constant", '"flat"')
    assert_allclose(curve(found), curve(result(frame)))
    assert found["model"]["coefficients"] == pytest.approx(result(frame)["model"]["coefficients"])
    found = result(frame.assign(a=shares[:, 0], b=shares[:, 1], c=shares[:, 2]))
    assert len(found["order"]) == 6 and mentions(found, "redundant")


def with_factor(counts, names):
    codes = np.repeat(np.arange(len(counts)), counts)
    frame = table(sum(counts))
    return frame.assign(kind=np.array(names)[codes], y=frame["y"] + 4 * (codes % 2))


def test_a_factor_enters_whole_whatever_its_levels_are_called():
    report = check(with_factor([15] * 4, list("abcd")), "y", independent=True)
    step = report.to_dict()["order"].index("kind")
    assert np.diff(report.curves.path.ranks)[step] == 3
    renamed = result(with_factor([15] * 4, list("zxyw")), independent=True)
    assert_allclose(curve(renamed), curve(report.to_dict()))
    assert renamed["rows_needed"] == report.to_dict()["rows_needed"]


def test_a_lone_level_is_predicted_as_the_most_common():
    frame = with_factor([15, 14, 1], list("cab"))[["kind", "y"]]
    found = result(frame, independent=True)
    assert mentions(found, '"b"', "most common level")
    errors = []
    for row, (kind, y) in frame.iterrows():
        means = frame.drop(index=row).groupby("kind")["y"].mean()
        errors.append(y - means.get(kind, means["c"]))
    assert curve(found)[1] == pytest.approx(np.mean(np.square(errors)))


def test_missing_values_cost_rows_for_every_k():
    frame = table(50)
    frame.loc[:9, "x2"], frame.loc[10:14, "x3"] = np.nan, np.nan
    found = result(frame, gaps="drop")
    assert (found["rows"]["read"], found["rows"]["used"]) == (50, 35)
    assert mentions(found, '"x2" in 10', '"x3" in 5')
    assert_allclose(curve(found), curve(result(frame.dropna())))
    assert result(frame, predictors=["x0", "x1"], gaps="drop")["rows"]["used"] == 50


def test_undefined_functions_are_not_offered():
    frame = table(columns=2).assign(n=np.arange(60) % 7, flag=np.arange(60) % 2)
    found = result(frame, functions=["log", "inverse", "square", "sqrt"])
    assert found["rows"]["used"] == 60
    assert set(found["order"]) == {"x0", "x1", "n", "flag", "x0²", "x1²", "n²", "√n"}
    assert mentions(found, "log is not offered", '"n"')


@pytest.mark.parametrize(("shift", "scale"), [(2000, 1), (1e9, 1), (0, 1e-12), (0, 1e40)])
def test_origin_and_units_change_nothing(shift, scale):
    frame = table().round(3)
    moved = frame.assign(x0=frame["x0"] * scale + shift)
    before, after = (result(f, functions=["cube", "product"]) for f in (frame, moved))
    assert_allclose(curve(after), curve(before), rtol=1e-5)
    assert (after["order"], after["rows_needed"]) == (before["order"], before["rows_needed"])


def test_the_equation_reproduces_the_fit_in_the_files_units():
    frame = table(200, 2, noise=0.01).eval("x0 = x0 + 10").eval("y = y + 3 * x0 ** 2")
    model = result(frame, functions=["square"], hierarchy=True)["model"]
    square = next(name for name in model["coefficients"] if name.startswith("(x0"))
    values = frame.assign(**{square: frame.eval(square.replace("−", "-").replace("²", "**2"))})
    terms = pd.Series(model["coefficients"])[["x0", "x1", square]]
    assert_allclose(model["intercept"] + values[terms.index] @ terms, frame["y"], atol=0.05)
    assert terms[square] == pytest.approx(3, abs=0.01)


def test_hierarchy_makes_parents_enter_first():
    frame = table(100).eval("y = 5 * x2 * x3 + y")
    assert result(frame, functions=["product"])["order"][0] == "x2 × x3"
    order = result(frame, functions=["product"], hierarchy=True)["order"]
    assert order.index("x2 × x3") > max(order.index("x2"), order.index("x3"))


def test_forced_terms_are_in_every_model_but_r2_is_against_the_mean():
    frame = table()
    found, free = result(frame, forced="x0"), result(frame)
    assert "x0" not in found["order"] and "x0" in found["model"]["coefficients"]
    assert curve(found)[0] == pytest.approx(curve(free)[1])
    r = found["curves"]["cross_validation"]["r"]
    assert r[0] == pytest.approx(free["curves"]["cross_validation"]["r"][1])


def test_k1_is_where_the_curve_levels_and_a_limit_is_reported():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(5000, 12))).add_prefix("x")
    frame["y"] = frame.to_numpy() @ ([1.0] * 3 + [0.01] * 9) + rng.normal(size=5000)
    found = result(frame)
    assert (found["k1"], found["shape"], found["verdict"]) == (3, "b", "sufficient")
    found = result(frame, max_terms=2)
    assert (found["k1"], found["shape"]) == (2, None) and mentions(found, "limit of 2")


def test_shapes():
    assert result(table(30, 20))["shape"] == "a"
    assert result(table(200, 2))["shape"] == "c"


def test_d2_is_equation_7():
    frame = table(50, 3)
    report = check(frame, "y", subsamples=1)
    rows = frame.iloc[report.sample.positions]
    part = rows[report.curves.refits[0].split.train]
    assert len(part) == 40

    def predictions(fitted_on):
        x = np.column_stack([np.ones(50), rows.drop(columns="y")])
        inside = rows.index.isin(fitted_on.index)
        return x @ np.linalg.lstsq(x[inside], fitted_on["y"])[0]

    d2 = np.mean((predictions(rows) - predictions(part)) ** 2)
    assert report.curves.subsample.d2[3] == pytest.approx(d2)


def test_logged_response():
    frame = table()
    logged = check(frame.assign(y=np.exp(frame["y"])), "y", log_response=True)
    assert_allclose(curve(logged.to_dict()), curve(result(frame)))
    assert "errors near a factor of" in logged.wording.headline


def test_row_order_changes_nothing_even_with_ties():
    frame = table(80).round().assign(kind=list("abcd") * 20)
    before, after = result(frame), result(frame.sample(frac=1, random_state=1))
    assert after["rows_needed"] == before["rows_needed"]
    assert after["expected_error"] == pytest.approx(before["expected_error"])


def test_seed_reproduces_and_matters():
    assert result(table(), seed=3) == result(table(), seed=3)
    assert result(table(), seed=3)["curves"]["split"] != result(table())["curves"]["split"]


@pytest.mark.parametrize("rows", [4, 5, 9])
def test_tiny_samples_get_curves_and_no_verdict(rows):
    found = result(table(rows))
    assert found["verdict"] is None and len(curve(found)) >= 2 and mentions(found, "at least 10")


def test_a_column_named_intercept_is_just_a_column():
    model = result(table().rename(columns={"x0": "intercept"}))["model"]
    assert model["coefficients"]["intercept"] == pytest.approx(2, abs=0.4)
    assert abs(model["intercept"]) < 0.5


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"predictors": ["X0"]}, 'no column "X0".*Did you mean "x0"'),
        ({}, {"predictors": ["y"]}, "both the response and a predictor"),
        ({}, {"predictors": []}, "no column to predict"),
        ({}, {"weights": "y"}, "both the response and the weights"),
        ({}, {"forced": ["z"]}, '"z" cannot be forced'),
        ({}, {"functions": ["sin"]}, 'no function "sin"'),
        ({}, {"tolerance": 10}, "tolerance must be"),
        ({}, {"max_terms": 0}, "largest number of terms"),
        ({}, {"seed": -1}, "seed"),
        ({}, {"log_response": True}, "cannot be logged: row"),
        ({}, {"test_rows": "x3"}, "true or false.*row 1"),
        ({"t": False}, {"test_rows": "t"}, "marks 0 of"),
        ({"y": 1.0}, {}, "the same in every row"),
        ({"y": ["low", "high", "mid"] * 20}, {}, 'holds text, such as "low"'),
        (
            {"x1": [np.nan] * 58 + [1, 2]},
            {"predictors": ["x1"], "gaps": "drop"},
            'Only 2 of 60.*"x1" in 58',
        ),
        ({"x1": [0.5] * 59 + [np.inf]}, {}, '"x1".*row 60'),
        ({"g": 1}, {"group": "g"}, 'same "g"'),
    ],
)
def test_bad_input_names_its_cause(change, options, message):
    with pytest.raises(InputError, match=message):
        check(table().assign(**change), "y", **options)


def test_too_many_terms_are_refused_before_they_are_built():
    with pytest.raises(InputError, match="candidate terms"):
        check(table(20, 3000), "y", functions=["product"])


def test_arrays_with_a_gap_are_refused():
    x = np.ones((5, 2)).cumsum(axis=0)
    x[3, 1] = np.nan
    with pytest.raises(InputError, match=r"X\[3, 1\] is nan"):
        leave_one_out(x, np.arange(5))
    with pytest.raises(InputError, match="one row for each"):
        leave_one_out(x, np.arange(4))


def test_silent_work_repeats_the_last_report_and_can_be_stopped_there(monkeypatch):
    monkeypatch.setattr("core.progress._QUIET", -1)
    said = []
    check(table(), "y", progress=lambda *report: said.append(report))
    assert said[0] == said[1] == ("Preparing the columns", 0.0)

    def stop_when_repeated(*report):
        if report == said[-1] and report[1]:
            raise TimeoutError
        said.append(report)

    with pytest.raises(TimeoutError):
        check(table(), "y", progress=stop_when_repeated)
    leave_one_out(np.eye(5), np.arange(5))  # the stopped check no longer listens


def test_raising_in_progress_stops_the_work():
    def stop(stage, done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(table(), "y", progress=stop)


@pytest.mark.parametrize(
    "edit",
    [
        lambda f: f[f["x0"] > -1],
        lambda f: f.assign(x1=f["x1"].mask(f.index == 7, 0.5)),
        lambda f: f.assign(kind=f["kind"].mask(f.index == 0, "b")),
        lambda f: f.sort_values("x0", ignore_index=True),
        lambda f: f.rename(columns={"x2": "z"}),
    ],
)
def test_an_edited_frame_no_longer_cites_its_file(edit):
    read = read_table(table().assign(kind=list("ab") * 30).to_csv(index=False).encode())
    assert result(read.frame.copy())["source"]["sha256"] == read.sha256
    assert result(edit(read.frame))["source"] is None


def test_the_printed_equation_predicts_well_far_from_the_origin():
    frame = table(columns=2).eval("x0 = x0 + 1e7")
    printed = check(frame, "y").equation.translate(str.maketrans("−×", "-*", ","))
    assert (frame.eval(printed)["y"] - frame["y"]).abs().mean() < 1


def test_many_equal_effects_are_followed_past_the_level_start():
    rng = np.random.default_rng(0)
    for _ in range(5):
        x = rng.normal(size=(600, 120))
        assert leave_one_out(x, x.sum(axis=1) + 7 * rng.normal(size=600)).k1 > 100


@pytest.mark.parametrize("value", [999, 999_999])
def test_one_wild_cell_leaves_a_usable_range(value):
    for seed in range(5):
        frame = table(100, 3, seed)
        frame.loc[5, "x2"] = value
        found = result(frame, real_values={"x2": value})
        needed = found["rows_needed"]
        assert mentions(found, "Row 6 holds", '"x2"')
        assert 10 <= needed["low"] <= needed["estimate"] <= needed["high"] <= 10 * needed["low"]


def test_rows_needed_are_never_fewer_than_a_verdict_takes():
    assert result(table(), acceptable_error=50)["rows_needed"]["low"] == 10


def test_the_mean_alone_explains_nothing():
    frame = table().assign(y=np.random.default_rng(3).normal(size=60))
    assert result(frame)["expected_r2"] == pytest.approx(0, abs=1e-12)


@pytest.mark.slow
def test_a_relation_within_groups_of_very_unequal_scale_is_signal():
    rng, group = np.random.default_rng(5), np.repeat(range(11), 20)

    def verdict(related):
        size = np.exp(1.5 * rng.normal(size=11))[group]
        x, other = (1 + 0.3 * rng.normal(size=(2, 220))) * size
        unrelated = other / size * np.exp(1.5 * rng.normal(size=11))[group]
        y = x * (1 + 0.2 * rng.normal(size=220)) if related else unrelated
        return check(pd.DataFrame({"g": group, "x": x, "y": y}), "y", group="g").verdict

    assert "no signal" not in [verdict(True) for _ in range(20)]
    assert [verdict(False) for _ in range(100)].count("no signal") >= 90


def test_row_names_of_a_filtered_r_table_are_no_predictor():
    text = table().iloc[np.arange(60) % 7 > 1].to_csv(index_label="")
    assert list(read_table(text.encode()).frame) == ["x0", "x1", "x2", "x3", "y"]
