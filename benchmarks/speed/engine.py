"""The library against R's leaps and against itself: python -m benchmarks.speed.engine."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core import Settings, check, leave_one_out
from core.models.procedures import FORWARD, PROCEDURES
from core.sample.prepare import prepare
from core.validation.evaluate import cross_validate

from .timing import duration, heading, peak_bytes, row, seconds

SIZES = [(100, 20), (500, 50), (2_000, 100), (10_000, 50), (100_000, 50)]
_LEAPS_WORK = 1.5e9  # rows × candidates² over the folds that are really run


def plain(rows: int, candidates: int) -> pd.DataFrame:
    """Tapering effects on correlated predictors, with R² near a half."""
    rng = np.random.default_rng([rows, candidates])
    x = rng.normal(size=(rows, candidates)) + 0.5 * rng.normal(size=(rows, 1))
    signal = x @ ((-1.0) ** np.arange(candidates) / np.arange(1, candidates + 1))
    return pd.DataFrame(x).add_prefix("x").assign(y=signal + signal.std() * rng.normal(size=rows))


def variant(kind: str, rows: int, width: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A table with this feature whose design has about `width` columns, and its options."""
    frame, rng = plain(rows, width), np.random.default_rng(0)
    if kind == "factors":  # half the width, as four-level factors
        count = width // 6
        for name in frame.columns[1 : 2 * count : 2]:
            frame[name] = pd.qcut(frame[name], 4, labels=list("abcd"))
        return frame.drop(columns=frame.columns[width - 2 * count : width]), {}
    if kind == "products":
        kept = round((2 * width) ** 0.5 - 0.5)
        return frame.drop(columns=frame.columns[kept:width]), {"functions": ("product",)}
    role = {
        "weights": ("weights", rng.lognormal(0, 0.5, rows)),
        "groups": ("group", np.arange(rows) * min(200, rows // 5) // rows),
        "series": ("time", np.arange(rows)),
    }[kind]
    return frame.assign(role=role[1]), {role[0]: "role"}


def arrays(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return np.ascontiguousarray(frame.drop(columns="y")), frame["y"].to_numpy()


def leaps(frame: pd.DataFrame, units: np.ndarray, ours: np.ndarray) -> tuple[float, str]:
    """Seconds for the whole curve, and a star where that is scaled up from fewer folds.

    `ours` holds our squared errors, k by row, which must agree with those of leaps.
    """
    rows, candidates, count = len(frame), frame.shape[1] - 1, units.max() + 1
    folds = int(np.clip(_LEAPS_WORK / (rows * candidates**2), 5, count))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data")
        np.column_stack([frame, units]).T.tofile(path)
        script = Path(__file__).with_name("leaps_loop.R")
        command = ["Rscript", script, path, str(rows), str(candidates), str(folds)]
        taken, *d = map(float, subprocess.check_output(command).split())
    np.testing.assert_allclose(ours[:, units < folds].mean(axis=1), d, rtol=1e-7)
    return taken * count / folds, "*" * int(folds < count)


def algorithm_2(frame: pd.DataFrame, **options: Any) -> np.ndarray:
    """Squared held-out errors for every k, in the frame's row order."""
    sample = prepare(frame, Settings("y", **options))
    residuals = cross_validate(FORWARD, sample.design, sample.units, len(sample.terms)).residuals
    return residuals[:, sample.positions.argsort()] ** 2 * sample.design.error_unit


def whole_check(frame: pd.DataFrame, **options: Any) -> object:
    return check(frame, "y", **options).to_dict()


def against_leaps() -> None:
    heading("rows × candidates", "leaps", "`leave_one_out`", "times faster", "in `lstsq` fits")
    peers = {}
    for rows, candidates in SIZES:
        frame = plain(rows, candidates)
        x, y = arrays(frame)
        peers[rows], star = leaps(frame, np.arange(rows), algorithm_2(frame))
        ours = seconds(partial(leave_one_out, x, y, candidates))
        fit = seconds(partial(np.linalg.lstsq, np.column_stack([np.ones(rows), x]), y))
        times = (duration(peers[rows]) + star, duration(ours))
        row(f"{rows:,} × {candidates}", *times, f"{peers[rows] / ours:,.0f}", f"{ours / fit:.1f}")

    heading("against leaps", "leaps", "SampleCheck", "times faster")
    frame, options = variant("groups", 2_000, 50)
    ours = seconds(partial(algorithm_2, frame, **options))
    peer, star = leaps(plain(2_000, 50), frame["role"].to_numpy(), algorithm_2(frame, **options))
    label = "leaving out 200 groups, 2,000 × 50"
    row(label, duration(peer) + star, duration(ours), f"{peer / ours:.0f}")
    ours = seconds(partial(whole_check, plain(500, 50)))
    label = "the whole `check` against one curve, 500 × 50"
    row(label, duration(peers[500]), duration(ours), f"{peers[500] / ours:.1f}")


def features() -> None:
    kinds = ("factors", "weights", "groups", "series", "products")
    heading("time over the plain case's", "plain", *kinds)
    for label, work in (("Algorithm 2", algorithm_2), ("`check`", whole_check)):
        for rows, width in ((300, 30), (5_000, 60), (100_000, 48)):
            base = seconds(partial(work, plain(rows, width)))
            cases = (variant(kind, rows, width) for kind in kinds)
            ratios = (seconds(partial(work, frame, **options)) / base for frame, options in cases)
            row(f"{label}, {rows:,} × {width}", duration(base), *(f"{r:.1f}" for r in ratios))


def procedures() -> None:
    others = list(PROCEDURES)[1:]
    heading("`check` over the default's", "forward", *others)
    for rows, width in ((85, 9), (500, 50), (5_000, 60), (2_000, 300), (100_000, 48)):
        frame = plain(rows, width)
        base = seconds(partial(whole_check, frame))
        ratios = (seconds(partial(whole_check, frame, procedure=name)) / base for name in others)
        row(f"{rows:,} × {width}", duration(base), *(f"{ratio:.2f}" for ratio in ratios))


def growth() -> None:
    heading("10,000 to 100,000 rows of 50", "time", "peak memory", "at 100,000")
    small, large = plain(10_000, 50), plain(100_000, 50)
    for label, less, more in (
        ("`leave_one_out`", *(partial(leave_one_out, *arrays(f)) for f in (small, large))),
        ("`check`", *(partial(whole_check, f) for f in (small, large))),
    ):
        taken, peak = seconds(more), peak_bytes(more)
        ratios = f"{taken / seconds(less):.1f}", f"{peak / peak_bytes(less):.1f}"
        row(label, *ratios, f"{duration(taken)}, {peak / 1e6:.0f} MB")
    heading("wider than long", "`check`")
    for rows, width in ((50, 500), (200, 5_000)):
        row(f"{rows} × {width:,}", duration(seconds(partial(whole_check, plain(rows, width)))))


if __name__ == "__main__":
    against_leaps()
    features()
    procedures()
    growth()
