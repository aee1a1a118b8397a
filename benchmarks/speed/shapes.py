"""Awkward tables against a plain one: python -m benchmarks.speed.shapes [WORD …].

Words choose among the shapes, the procedures and the families (linear, logistic). With none of a
kind: every shape, forward selection, and both families.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from core import InputError, check
from core.models.procedures import PROCEDURES

from .engine import plain
from .timing import duration, heading, resident_memory, row, seconds

_PATIENCE = 70  # plain checks

Case = tuple[pd.DataFrame, dict[str, Any]]


def _with_response(frame: pd.DataFrame, signal: np.ndarray) -> pd.DataFrame:
    noise = np.random.default_rng(1).normal(size=len(frame))
    return frame.assign(y=signal + signal.std() * noise)


def levels(rows: int, factors: int, count: int, skew: float, role: str = "") -> Case:
    """Three numbers, and text columns whose levels' shares fall as 1/rank^skew."""
    rng, shares = np.random.default_rng(0), np.arange(1, count + 1.0) ** -skew
    codes = rng.choice(count, (factors, rows), p=shares / shares.sum())
    frame = pd.DataFrame(rng.normal(size=(rows, 3))).add_prefix("x")
    signal = frame["x0"] + frame["x1"] / 2 + rng.normal(size=count)[codes[:2]].sum(axis=0) / 2
    for i, column in enumerate(codes):
        frame[f"text{i}"] = np.char.add("P", column.astype(str))
    frame = _with_response(frame, signal.to_numpy())
    if not role:
        return frame, {"independent": True}  # or the widest factor would be taken for the groups
    return frame.assign(role=np.arange(rows) // (20 if role == "group" else 1)), {role: "role"}


def all_real(rows: int, width: int) -> Case:
    x = np.random.default_rng(0).normal(size=(rows, width))
    return _with_response(pd.DataFrame(x).add_prefix("x"), x.sum(axis=1)), {}


def rare_flags(rows: int, width: int) -> Case:
    """Each is set in between one row and one row in a hundred."""
    rng = np.random.default_rng(0)
    x = (rng.random((rows, width)) < np.geomspace(0.01, 1 / rows, width)).astype(float)
    x[rng.integers(rows, size=width), np.arange(width)] = 1.0
    return _with_response(pd.DataFrame(x).add_prefix("x"), x[:, :20].sum(axis=1)), {}


SHAPES: dict[str, tuple[str, Callable[[], Case]]] = {
    "skewed": ("300 rows, 20 text columns of 100 levels", partial(levels, 300, 20, 100, 1.0)),
    "postcodes": ("10,000 rows, 3 of 200 levels", partial(levels, 10_000, 3, 200, 1.5)),
    "series": ("8,000 rows, 5 of 200 levels, a time", partial(levels, 8_000, 5, 200, 1.0, "time")),
    "groups": ("the same in 400 groups", partial(levels, 8_000, 5, 200, 1.0, "group")),
    "products": (
        "2,000 rows, products of 100 columns",
        lambda: (plain(2_000, 100), {"functions": ("product",)}),
    ),
    "wide": ("2,000 × 9,999", lambda: (plain(2_000, 9_999), {})),
    "real": ("5,000 × 500, all real", partial(all_real, 5_000, 500)),
    "flags": ("20,000 × 500 rare flags", partial(rare_flags, 20_000, 500)),
}
FAMILIES = {"linear": lambda y: y, "logistic": lambda y: (y > y.quantile(0.7)).astype(int)}


def check_and_page(frame: pd.DataFrame) -> None:
    check(frame, "y").to_html()


def watched(frame: pd.DataFrame, patience: float, **options: Any) -> list[str | float]:
    """Seconds, then the table's other cells. The check is stopped after `patience` seconds."""
    calls = [time.perf_counter()]

    def progress(stage: str, done: float) -> None:
        calls.append(time.perf_counter())
        if calls[-1] - calls[0] > patience:
            raise TimeoutError

    with resident_memory() as used:
        report = check(frame, "y", progress=progress, **options)
        calls.append(time.perf_counter())  # the last stretch is a silence too
        report.to_html()
    taken, design = time.perf_counter() - calls[0], report.sample.design.columns.nbytes
    silence = max(after - before for before, after in pairwise(calls))
    memory = f"{max(used) / 1e6:,.0f} MB, {max(used) / design:.1f} designs"
    parts = report.curves.parts
    left_out = f"{parts} folds" if parts < report.sample.units.count else "each unit"
    return [taken, duration(silence), memory, left_out]


def run(words: list[str]) -> None:
    shapes, families, procedures = (
        [name for name in names if name in words] or usual
        for names, usual in ((SHAPES, SHAPES), (FAMILIES, FAMILIES), (PROCEDURES, ["forward"]))
    )
    base = seconds(partial(check_and_page, plain(5_000, 60)))
    times = f"plain checks of {duration(base)}"
    heading("table", "model", times, "longest silence", "peak memory", "left out")
    for title, make in map(SHAPES.get, shapes):
        frame, options = make()
        for family, procedure in product(families, procedures):
            table = frame.assign(y=FAMILIES[family](frame["y"]))
            chosen = options | {"family": family, "procedure": procedure}
            try:
                taken, *rest = watched(table, _PATIENCE * base, **chosen)
                cells = [f"{taken / base:.0f}", *rest]
            except InputError:
                cells = ["refused", "", "", ""]
            except TimeoutError:
                cells = [f"over {_PATIENCE}", "", "", ""]
            row(title, f"{family}, {procedure}", *cells)


if __name__ == "__main__":
    run(sys.argv[1:])
