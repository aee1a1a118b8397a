"""Stratified surveys against R's survey 4.1.1, with options(survey.lonely.psu = "adjust")."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from core import InputError, check, effective_size, read_table
from core.check import Stages
from core.report.export.methods import methods_paragraph
from core.report.export.summary import size_for_the_mean
from core.report.figures.ess import ess_figures
from core.report.wording.cautions import unused_weights
from core.sample.prepare import prepare
from core.settings import Settings
from core.sufficiency.dependence import measure_dependence
from launcher.cli import main


@pytest.fixture
def survey():
    """Six strata of 2 to 4 clusters, numbered anew in each."""
    rows = [(h, c) for h in range(6) for c in range(2 + h % 3) for _ in range(5 + (h + c) % 4)]
    frame = pd.DataFrame(rows, columns=["region", "village"])
    i, h, c = np.arange(len(frame)), frame["region"], frame["village"]
    x = np.cos(0.7 * i * i) + 0.5 * np.sin(5 * h + c)
    y = 0.4 * h + np.sin(3 * h + 2 * c) + x + np.sin(1.3 * i * i)
    return frame.assign(w=1.0 + h % 3 + i % 4, x=x, y=y)


def with_gaps(frame):
    gaps = frame.eval("region == 1 and village == 0") | (frame.index % 9 == 0)
    return frame.assign(y=frame["y"].mask(gaps))


def with_a_lonely_cluster(frame):
    return frame.query("region > 0 or village == 0")


# svymean(~y, svydesign(~village or ~1, strata = ~region, weights = ~w, data, nest = TRUE),
#         na.rm = TRUE, deff = "replace"): its mean, its SE, and n over its deff.
@pytest.mark.parametrize(
    ("change", "weights", "group", "expected"),
    [
        (pd.DataFrame.copy, "w", "village", (1.29151525065, 0.197688243271, 50.64013428693)),
        (pd.DataFrame.copy, None, "village", (1.280472981834, 0.2247936111064, 40.88882157994)),
        (pd.DataFrame.copy, "w", None, (1.29151525065, 0.1158751701301, 147.3926283321)),
        (with_gaps, "w", "village", (1.345357419698, 0.2100867694118, 46.55052519294)),
        (with_gaps, "w", None, (1.345357419698, 0.1335574914192, 115.1822304919)),
        (with_a_lonely_cluster, "w", "village", (1.27535744743, 0.2017589235556, 49.71487272934)),
    ],
)
def test_the_mean_is_that_of_r(survey, change, weights, group, expected):
    frame = change(survey).sample(frac=1, random_state=0)
    result = effective_size(frame, "y", weights, group, strata="region")
    assert (result.mean, result.standard_error, result.ess) == approx(expected, rel=1e-9)
    assert any("Only one group" in n for n in result.notes) == (change is with_a_lonely_cluster)
    json.dumps(result.to_dict(), allow_nan=False)
    assert ess_figures(result)


def test_strata_can_make_rows_worth_more_than_their_number(shared, capsys):
    # SE(svymean(~enroll, svydesign(~1, strata = ~stype, weights = ~pw, data = apistrat)))
    path = shared / "reference" / "apistrat.csv"
    main(["ess", str(path), "--column", "enroll", "--weights", "pw", "--strata", "stype", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert found["standard_error"] == approx(18.94076311975, rel=1e-9)
    assert found["ess"] > len(read_table(path).frame)


@pytest.mark.parametrize("names", [("stratum", "psu"), ("SDMVSTRA", "SDMVPSU"), ("_STSTR", "_PSU")])
def test_a_surveys_own_names_are_enough(survey, names):
    expected = effective_size(survey, "y", "w", "village", strata="region").ess
    frame = survey.rename(columns=dict(zip(["region", "village"], names, strict=True)))
    for given in ({}, {"group": names[1]}, {"strata": names[0]}):
        result = effective_size(frame, "y", "w", **given)
        assert result.ess == approx(expected)
        assert "clusters and strata of a survey" in result.notes[-1]


def test_a_column_called_stratum_is_not_enough(survey):
    frame = survey.rename(columns={"region": "stratum"})
    assert "4 groups" in " ".join(effective_size(frame, "y", group="village").notes)


def test_designs_that_leave_nothing_to_measure(survey):
    assert (
        effective_size(survey.query("village == 0"), "y", None, "village", strata="region").ess
        is None
    )
    assert effective_size(survey.assign(y=survey["region"]), "y", strata="region").ess is None
    with pytest.raises(InputError, match="Strata do not go with a time"):
        effective_size(survey, "y", time="x", strata="region")


def test_one_huge_weight_is_worth_about_one_row(survey):
    survey.loc[3, "w"] = 1e6
    assert effective_size(survey, "y", "w", strata="region").ess == approx(1, abs=0.01)


@pytest.mark.parametrize(
    "name", ["WTMEC2YR", "WTSAFPRP", "_LLCPWT", "PWGTP", "fnlwgt", "Sampling weight", "wtssall"]
)
def test_a_surveys_weight_is_no_candidate_and_is_pointed_out(survey, name):
    frame = survey[["x", "y"]].assign(**{name: survey["w"] - 1})  # with zeros, as NHANES has
    sample = prepare(frame, Settings("y"))
    assert list(sample.variables) == ["x"]
    (note,) = unused_weights(sample)
    assert [remedy.changes for remedy in note.remedies] == [{"weights": name}]
    assert not list(unused_weights(prepare(frame, Settings("y", weights=name))))
    assert list(unused_weights(prepare(frame, Settings("y", ("x", name)))))
    assert any(name in note for note in effective_size(frame, "y").notes)


@pytest.mark.parametrize("name", ["Weight", "wt", "BMXWT", "birthwt", "wt2", "final_weight", "pw"])
def test_other_weights_stay_candidates(survey, name):
    sample = prepare(survey[["x", "y"]].assign(**{name: survey["w"]}), Settings("y"))
    assert name in sample.variables
    assert bool(list(unused_weights(sample))) == (name == "pw")


# summary(svyglm(y ~ x, svydesign(~village or ~1, strata = ~region, weights = ~w, nest = TRUE)))
@pytest.mark.parametrize(
    ("group", "errors", "most_df"),
    [
        ("village", [0.1865724527898, 0.1406701684865], 12),
        (None, [0.1004079110184, 0.1282797242035], 109),
    ],
)
def test_the_checks_standard_errors_are_those_of_r(survey, group, errors, most_df):
    frame = survey.sample(frac=1, random_state=0)
    report = check(frame, "y", ["x"], weights="w", group=group, strata="region", focus_term="x")
    table = report.diagnostics.coefficients
    found = [table.intercept, table.slopes["x"]]
    assert [one.value for one in found] == approx([1.2233761116753, 0.8330617542911], rel=1e-9)
    assert [one.standard_error for one in found] == approx(errors, rel=1e-9)
    assert all(one.df <= most_df for one in found)
    assert report.focus_wording.focus.estimate.standard_error == approx(errors[1], rel=1e-9)
    assert report.sample.units.count == (18 if group else len(frame))
    assert 'within the strata of "region" (6 in all)' in methods_paragraph(report)
    mean = effective_size(frame, "y", "w", group, strata="region")
    assert size_for_the_mean(report).ess == approx(mean.ess)


@pytest.mark.parametrize("given", [{}, {"group": "psu"}, {"strata": "stratum"}])
def test_the_check_knows_a_surveys_design_by_its_names(survey, given):
    frame = survey.drop(columns="w").rename(columns={"region": "stratum", "village": "psu"})
    sample = Stages(frame, Settings("y", **given)).sample
    assert (sample.units.count, list(sample.variables)) == (18, ["x"])
    assert sorted(np.bincount(sample.strata)) == [2, 2, 3, 3, 4, 4]
    assert Stages(frame, Settings("y", independent=True)).sample.strata is None


def test_the_check_refuses_strata_with_a_time_alone(survey):
    with pytest.raises(InputError, match="Strata do not go with a time"):
        check(survey, "y", time="x", strata="region")


def test_differences_between_strata_cost_the_regression_no_rows(survey):
    frame = survey.assign(
        y=survey["y"] + 3 * survey["region"], key=survey.eval("9 * region + village")
    )

    def worth(**design):
        stages = Stages(frame, Settings("y", ("x",), **design))
        return measure_dependence(stages.sample, stages.curves).effective_rows

    assert worth(group="village", strata="region") > 1.5 * worth(group="key")
