import datetime

import numpy as np
import pandas as pd
import pytest

from core import InputError, read_table
from core.sample.columns import describe_column, describe_columns, guess_response
from core.sample.prepare import prepare
from core.settings import Settings

N = 40
RNG = np.random.default_rng(0)
BASE = pd.DataFrame(RNG.normal(size=(N, 3)), columns=["a", "b", "y"])
COUNT = np.arange(1, N + 1)


@pytest.mark.parametrize(
    ("name", "values", "kind", "why"),
    [
        ("Unnamed: 0", COUNT - 1, "number", "row number"),
        ("X", COUNT, "number", "row number"),
        ("lfd", COUNT, "number", "row number"),
        ("Plot No.", 100 + COUNT, "number", "row number"),
        ("PatientID", COUNT * 7919, "number", "ID"),
        ("school_id", COUNT // 2, "number", "ID"),
        ("id", [f"S{n:03}" for n in COUNT], "text", "ID"),
        ("who", [f"Ann {n}" for n in COUNT], "text", "names or free text"),
        ("visit", pd.date_range("2024-01-01", periods=N), "date", "dates"),
        ("visit", [datetime.date(2024, 1, 1 + n % 5) for n in range(N)], "date", "dates"),
        ("date", 45_000 + COUNT, "number", "dates"),
        ("rare", np.where(COUNT < 10, 1.5 * COUNT, np.nan), "number", "empty"),
        ("none", np.full(N, np.nan), "number", "empty"),
        ("lists", [[n] for n in COUNT], "text", "free text"),
        *[(name, COUNT, "number", None) for name in ("x", "x1", "dose", "Time (s)", "t", "week")],
        ("x", COUNT - 1, "number", None),
        ("year", 1980 + COUNT, "number", None),
        ("income", COUNT * 7919, "number", None),
        ("lipid", COUNT * 3, "number", None),
        ("NO", COUNT * 13, "number", None),
        ("number of rooms", COUNT % 6, "number", None),
        ("treatment_id", COUNT % 3, "factor", None),
        ("soil", np.resize(["clay", "sand", "loam"], N), "factor", None),
        ("smoker", COUNT % 2 == 0, "factor", None),
        ("cyl", pd.Categorical(COUNT % 3), "factor", None),
        ("kids", pd.array([None, *COUNT[1:] % 4], "Int64"), "number", None),
        ("boxed", pd.Series(COUNT * 1.5, dtype=object), "number", None),
    ],
)
def test_first_guesses_in_any_row_order(name, values, kind, why):
    frame = BASE.assign(**{name: values})
    column = describe_column(frame, name)
    assert (column.kind, column.problem) == (kind, None)
    assert why in column.left_out if why else column.left_out is None
    shuffled = frame.sample(frac=1, random_state=1).reset_index(drop=True)
    assert describe_columns(shuffled)[name] == column


def test_the_only_predictor_is_never_a_row_number():
    assert not describe_column(pd.DataFrame({"passes": COUNT, "y": BASE.y}), "passes").left_out


def test_ids_names_and_free_text_are_listed_as_left_out():
    extra = {"row": COUNT, "ID": COUNT * 31, "name": [f"P {n}" for n in COUNT]}
    extra["comment"] = [f"seen on day {n}, all well" for n in COUNT]
    frame = read_table(BASE.assign(**extra).to_csv(index=False).encode()).frame
    sample = prepare(frame, Settings("y"))
    assert (list(sample.variables), list(sample.left_out)) == (["a", "b"], list(extra))


@pytest.mark.parametrize("from_file", [True, False])
def test_stray_text_matters_only_when_its_column_is_used(from_file):
    frame = BASE.astype({"a": object})
    frame.loc[6, "a"] = "broken"
    if from_file:
        frame = read_table(frame.to_csv(index=False).encode()).frame
    column = describe_column(frame, "a")
    assert (column.kind, column.left_out) == ("number", None)
    with pytest.raises(InputError, match=f'"a".* row {7 + from_file} has "broken"'):
        prepare(frame, Settings("y"))
    assert prepare(frame, Settings("y", predictors=("b",))).rows == N
    mended = frame.assign(a=pd.to_numeric(frame.a, errors="coerce"))
    assert describe_column(mended, "a").problem is None


def test_a_column_read_as_text_is_a_factor():
    data = b"dose,y\n" + b"0.5,1\n1,2\n2,3\n>3,5\n" * 3
    assert ">3" in describe_column(read_table(data).frame, "dose").problem
    column = describe_column(read_table(data, as_text=["dose"]).frame, "dose")
    assert (column.kind, column.problem) == ("factor", None)


@pytest.mark.parametrize("from_file", [True, False])
@pytest.mark.parametrize(
    "cells",
    [[4, 6, 8] * 13 + ["rotary"], [0, 1, 2, "3+"] * 10, [*range(1, 20), "7A"] * 2],
)
def test_words_among_a_few_codes_or_among_ids_make_a_category(cells, from_file):
    frame = BASE.assign(kind=[str(cell) for cell in cells])
    if from_file:
        frame = read_table(frame.to_csv(index=False).encode()).frame
    levels = prepare(frame, Settings("y")).variables["kind"].levels
    assert set(levels) == {str(cell) for cell in cells}


def test_value_labels_suggest_a_factor(shared):
    columns = describe_columns(read_table(shared / "formats" / "sample.dta").frame)
    kinds = [columns[name].kind for name in ("mylabl", "myord", "mynum")]
    assert kinds == ["factor", "factor", "number"]


def test_the_response_is_guessed(shared):
    assert guess_response(read_table(shared / "reference" / "hitters.csv").frame) == "Salary"
    assert guess_response(BASE[["y", "a", "b"]]) == "y"
    assert guess_response(BASE[["a", "b"]].assign(id=COUNT, male=COUNT % 2, year=COUNT)) == "b"
    assert guess_response(BASE[["a", "b"]].set_axis(["wage", "age"], axis=1)) == "wage"
    assert guess_response(BASE[["a", "b"]].set_axis(["a", "perwt"], axis=1)) == "a"


def test_a_yes_no_response_is_guessed_where_its_name_tells():
    numbers, answers = BASE[["a", "b"]], np.resize(["Yes", "No"], N)
    assert guess_response(numbers.assign(type=answers)) == "type"
    assert guess_response(numbers.assign(died=COUNT % 2)) == "died"
    assert guess_response(numbers.assign(outcome=answers, c=COUNT % 7)) == "outcome"
    assert guess_response(numbers.assign(smoker=answers)) == "b"
    assert guess_response(numbers.assign(type=answers, c=COUNT % 7)) == "c"
    assert guess_response(numbers.assign(price=COUNT % 7, type=answers)) == "price"
