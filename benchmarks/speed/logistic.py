"""A yes/no response against R's glmnet: python -m benchmarks.speed.logistic."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core import Settings
from core.models.procedures import FORWARD
from core.sample.prepare import prepare
from core.validation.evaluate import cross_validate

from .engine import plain, whole_check
from .timing import duration, heading, row, seconds

SIZES = [(500, 50), (5_000, 60), (50_000, 40)]
_GLMNET = """
suppressMessages(library(glmnet)); given <- commandArgs(TRUE); rows <- as.integer(given[2])
data <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), rows)
x <- data[, -ncol(data)]; y <- data[, ncol(data)]
cat(min(replicate(2, system.time(cv.glmnet(x, y, family = "binomial"))[["elapsed"]])))
"""


def glmnet(frame: pd.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "data"), Path(folder, "time.R")
        frame.to_numpy(float).T.tofile(data)
        script.write_text(_GLMNET)
        return float(subprocess.check_output(["Rscript", script, data, str(len(frame))]))


def main() -> None:
    heading("rows × candidates", "`cv.glmnet`", "held-out curve: times faster", "`check` over it")
    for rows, candidates in SIZES:
        frame = plain(rows, candidates)
        frame["y"] = (frame["y"] > np.quantile(frame["y"], 0.7)).astype(float)
        sample, peer = prepare(frame, Settings("y")), glmnet(frame)
        curve = seconds(partial(cross_validate, FORWARD, sample.design, sample.units), 0)
        whole = seconds(partial(whole_check, frame), 0)
        row(
            f"{rows:,} × {candidates}", duration(peer), f"{peer / curve:.1f}", f"{whole / peer:.2f}"
        )


if __name__ == "__main__":
    main()
