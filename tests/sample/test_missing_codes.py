"""Codes for missing are found, asked about or left alone, alike wherever a table is used."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

from core import InputError, check, effective_size, read_table
from core.sample.missing_codes import find_codes
from core.sample.prepare import prepare
from core.settings import Settings

RNG = np.random.default_rng(0)
NORMAL, COUNT = RNG.normal(size=120), np.arange(120)
PROFITS = np.round(500 + 300 * NORMAL)


def table(rows=80):
    rng = np.random.default_rng(1)
    x, z = rng.normal(size=(2, rows))
    return pd.DataFrame({"x": x, "z": z, "y": 2 * x + rng.normal(size=rows)})


def standings(**columns):
    return {code.value: code.standing for code in find_codes(pd.DataFrame(columns))}


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (NORMAL, [-999]),
        (NORMAL, [-99.9, -99.9]),
        (NORMAL, [9999.99]),
        (NORMAL, [-32768]),
        (60_000 + 9000 * NORMAL, [-666666666]),
        (60_000 + 9000 * NORMAL, [8888888, 9999999]),
        (20 + COUNT % 50, [999, -9, -9, -99]),
        (1 + COUNT % 5, [77, 77, 88, 99]),
        (COUNT % 18, [98, 99, 99]),
        (PROFITS, [-999] * 8),
    ],
)
def test_a_conventional_code_far_from_the_rest_is_missing(values, codes):
    assert standings(x=[*values, *codes]) == dict.fromkeys(codes, "found")


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (1 + COUNT % 5, [9, 9]),
        (1 + COUNT % 5, [-1]),
        (20 + COUNT % 30, [99]),
        (np.round(2000 * NORMAL), [-999] * 8),
        (NORMAL, [1e20]),
    ],
)
def test_a_doubtful_one_is_a_question(values, codes):
    assert standings(x=[*values, *codes]) == dict.fromkeys(codes, "in doubt")


@pytest.mark.parametrize(
    "values",
    [
        [*(55 + COUNT % 40), 99],
        [*(COUNT * 9), 999, 999, 999],
        [*(COUNT * -9), -999],
        np.resize([-1, 0, 1], 60),
        np.resize([-1, 1], 60),
        np.resize([92, 95, 99], 60),
        np.resize([0, 1, 3, 9], 60) * 11 + 1,
        np.round(6 * NORMAL),
        [*RNG.poisson(1, 200), 9],
        [*np.round(np.exp(2 + 1.5 * NORMAL)), 333],
        np.resize(["101", "555", "999"], 60),
    ],
)
def test_ordinary_values_are_left_alone(values):
    assert not standings(x=values)


def test_a_code_is_found_among_words_and_settles_a_doubt_in_another_column():
    frame = table(128).assign(soil=["-999", *np.resize(["clay", "sand"], 127)])
    frame["gain"] = [*np.round(2000 * NORMAL), *[-999] * 8]
    found = [(code.column, code.standing, code.cells) for code in find_codes(frame)]
    assert found == [("soil", "found", 1), ("gain", "found", 8)]
    assert "-999" not in prepare(frame, Settings("y")).variables["soil"].levels


def test_the_result_is_that_of_gaps_with_a_note_and_an_undo():
    gaps = table().mask(np.arange(80)[:, None] < [3, 0, 0])
    coded = gaps.fillna(-999)
    report, want = check(coded, "y"), check(gaps, "y")
    assert report.model.to_dict() == want.model.to_dict()
    assert coded.x[0] == -999
    assert 'recoded -999 in "x"' in report.methods
    pd.testing.assert_frame_equal(report.predict(coded[:5]), want.predict(gaps[:5]))
    (note,) = (note for note in report.findings if note.kind == "missing codes")
    assert '-999 in "x" (3 cells)' in note.text
    undone = prepare(coded, Settings.of(response="y", **note.remedies[0].changes))
    assert undone.variables["x"].values.min() == -999


def test_a_doubt_stops_only_the_checks_that_use_it_as_a_number():
    frame = table().assign(rating=[9, 9, *np.resize([1, 2, 3, 4], 78)])
    with pytest.raises(InputError, match=r'9 in "rating" \(2 cells\).*real_values') as asked:
        check(frame, "y")
    assert str(pickle.loads(pickle.dumps(asked.value))) == str(asked.value)

    def highest(**options):
        return np.nanmax(
            prepare(frame, Settings.of(response="y", **options)).variables["rating"].values
        )

    assert highest(missing_codes={"rating": 9}) == 4
    assert highest(real_values={"rating": 9}) == 9
    assert prepare(frame, Settings("y", factors=("rating",))).rows == 80
    assert prepare(frame, Settings("y", predictors=("x",))).rows == 80


def test_the_effective_size_takes_codes_as_the_check_does():
    frame = table()
    frame.loc[:4, "y"] = -999
    result = effective_size(frame, "y", file_order=False)
    assert (result.n, result.mean) == (75, pytest.approx(frame.y[5:].mean()))
    assert "-999" in str(result)
    assert effective_size(frame, "y", file_order=False, real_values={"y": -999}).n == 80
    assert effective_size(frame, "x", file_order=False, missing_codes={"x": frame.x[0]}).n == 79
    with pytest.raises(InputError, match="missing_codes"):
        effective_size(frame.replace(-999, 1e20), "y")


def test_a_typed_code_can_be_a_word():
    frame = table().assign(soil=np.resize(["clay", "sand", "loam", "dunno"], 80))
    report = check(frame, "y", missing_codes={"soil": "dunno"})
    assert "dunno" not in report.sample.variables["soil"].levels
    assert 'recoded "dunno" in "soil"' in report.methods


def test_a_typed_code_finds_its_cells_in_single_precision():
    frame, file = table().astype("float32"), io.BytesIO()
    frame.loc[:7, "y"] = 1.23
    frame.to_stata(file, write_index=False)
    settings = Settings.of(response="y", missing_codes={"y": 1.23})
    assert prepare(read_table(file).frame, settings).rows == 72


@pytest.mark.parametrize("size", [1e3, 1e8])
def test_one_wild_value_is_named_and_makes_no_exact_fit(size):
    frame = table()
    frame.loc[4, ["x", "y"]] = size
    if size > 1e4:
        with pytest.raises(InputError, match=r'in "x" \(row 5\)'):
            check(frame, "y")
    else:
        assert 'in "x" (row 5)' in check(frame, "y").warnings[0].text
    real = check(frame, "y", real_values={"x": size, "y": size})
    assert real.assessment.obstacle is None
