"""Whatever the frame, `check` gives a whole report or an `InputError`."""

import datetime as dt
import json
import os
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from core import InputError, check

COLUMNS = {
    "normal": lambda r, n: r.normal(size=n),
    "huge": lambda r, n: r.normal(size=n) * 10.0 ** r.choice([30, 120, 160, 307]),
    "tiny": lambda r, n: r.normal(size=n) * 10.0 ** -r.choice([30, 120, 170, 315]),
    "offset": lambda r, n: 1e15 + r.integers(4, size=n),
    "outlier": lambda r, n: np.append(r.normal(size=n), 10.0 ** r.choice([9, 200]))[1:],
    "infinite": lambda r, n: np.where(r.random(n) < 0.1, np.inf, r.normal(size=n)),
    "gaps": lambda r, n: np.where(r.random(n) < r.random(), np.nan, r.normal(size=n)),
    "constant": lambda r, n: np.full(n, 3.5),
    "positive": lambda r, n: r.lognormal(0, r.choice([1, 20]), n),
    "counter": lambda r, n: np.arange(n),
    "long integers": lambda r, n: r.integers(2**63, 2**64, n, np.uint64),
    "unbounded integers": lambda r, n: pd.Series([7**400 * i for i in range(n)], dtype=object),
    "half floats": lambda r, n: (r.normal(size=n) * 1e3).astype(np.float16),
    "nullable": lambda r, n: pd.array([*r.integers(9, size=n), None][1:], "Int64"),
    "sparse": lambda r, n: pd.arrays.SparseArray(r.integers(3, size=n) * 1.0),
    "arrow": lambda r, n: pd.array(r.normal(size=n), "float64[pyarrow]"),
    "decimal": lambda r, n: [Decimal(int(v)) / 8 for v in r.integers(99, size=n)],
    "complex": lambda r, n: r.normal(size=n) + 1j,
    "flag": lambda r, n: r.random(n) < r.choice([0.03, 0.5]),
    "words": lambda r, n: r.choice(["a", "b\x1b[2J", "", " ", "<é>"], n),
    "lone levels": lambda r, n: np.char.add("L", (r.zipf(1.5, n) % 30).astype(str)),
    "category": lambda r, n: pd.Categorical(r.integers(3, size=n), range(5), r.random() < 0.5),
    "intervals": lambda r, n: pd.cut(r.normal(size=n), [-9, 0, 1, 9]),
    "mixed": lambda r, n: [[1, "1", 2.5, None, True, b"x"][i] for i in r.integers(6, size=n)],
    "lists": lambda r, n: [[i % 3, 1] for i in range(n)],
    "containers": lambda r, n: [[{}, {1}, (1, 2), np.ones(2)][i] for i in r.integers(4, size=n)],
    "dates": lambda r, n: pd.date_range("2020", periods=n, tz=[None, "UTC"][r.integers(2)]),
    "days": lambda r, n: [dt.date(1 + 90 * int(v), 1, 1) for v in r.integers(99, size=n)],
    "periods": lambda r, n: pd.period_range("2020", periods=n, freq="M"),
    "durations": lambda r, n: pd.to_timedelta(r.integers(99, size=n), "h"),
}
NAMES = ["a", "b c", "", 0, 1.5, ("t", 1), "\x1b]0;x\x07", "Intercept", "−≥中", "year", "id"]
SETTINGS = {
    "procedure": ["all", "ridge", "rigde"],
    "family": ["logistic", "linear"],
    "functions": [["square", "product"], ["log", "cube"], 3],
    "log_response": [True],
    "difference": [True],
    "independent": [True],
    "hierarchy": [True],
    "max_terms": [1, 2.5],
    "assumed_r2": [0.3],
    "extra_terms": [[5], "square"],
    "missing_codes": [{"y": 3.5}, 9, {"y": "none"}],
    "tolerence": [0.1],
}
ROLES = ("weights", "group", "time", "forced", "focus_term")


def odd_case(seed):
    rng = np.random.default_rng(seed)

    def one_of(items):
        return items[rng.integers(len(items))]

    rows = one_of([0, 1, 3, *[12, 40, 40, 90] * 4])
    names = [NAMES[i] for i in rng.permutation(len(NAMES))[: rng.integers(4)]]
    kinds = [one_of(list(COLUMNS)) for _ in names]
    frame = pd.DataFrame({"x": rng.normal(size=rows)})
    scale = one_of([1] * 15 + [1e-300, 1e-140, 1e-90, 1e90, 1e150])
    frame["y"] = (frame["x"] + rng.normal(size=rows)) * scale
    if rng.random() < 0.3:
        names, kinds = [*names, "y"], [*kinds, one_of(list(COLUMNS))]
    for name, kind in zip(names, kinds, strict=True):
        frame[name] = pd.Series(COLUMNS[kind](rng, rows))
    frame.index = one_of([frame.index, [0] * rows, [f"r{i}" for i in range(rows)]])
    options = {key: one_of(values) for key, values in SETTINGS.items() if rng.random() < 0.06}
    options |= {role: str(one_of(["x", *names])) for role in ROLES if rng.random() < 0.08}
    return frame, options, dict(zip(names, kinds, strict=True))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(int(os.environ.get("ODD_FRAMES", 60))))
def test_a_report_or_a_clear_refusal(seed):
    frame, options, _ = odd_case(seed)
    before = frame.copy()
    try:
        report = check(frame, "y", **options)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert json.loads(report.to_json(), parse_constant=pytest.fail)["headline"]
        assert str(report).replace("\n", "").isprintable()
    assert frame.shape == before.shape and list(frame.dtypes) == list(before.dtypes)


def test_a_column_of_lists_is_named_unless_it_is_left_out():
    x = np.random.default_rng(0).normal(size=(30, 2))
    frame = pd.DataFrame({"x": x[:, 0], "y": x.sum(axis=1), "tags": [["a"], []] * 15})
    for options in ({}, {"predictors": ["x"], "group": "tags"}):
        with pytest.raises(InputError, match='"tags" holds several values'):
            check(frame, "y", **options)
    assert check(frame, "y", ["x"]).k1 == 1
