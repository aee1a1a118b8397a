"""The method's constants were chosen on TUNING; the published figures come from REPORTED."""

import pandas as pd

from .populations import Known, Real, Synthetic
from .tables import LIST


def _tables(use: str) -> list[Real]:
    listed = pd.read_csv(LIST).query("use == @use")
    return [Real(each.package, each.item, each.response) for each in listed.itertuples()]


TUNING: list[Known] = [
    Synthetic("sparse", 5, 0.2),
    Synthetic("sparse", 8, 0.8, "skewed", "unequal"),
    Synthetic("sparse", 15, 0.4, "factors", "heavy"),
    Synthetic("sparse", 25, 0.6, "correlated"),
    Synthetic("sparse", 40, 0.15, "normal", "unequal"),
    Synthetic("sparse", 60, 0.9, "skewed"),
    Synthetic("sparse", 200, 0.4, "correlated", "heavy"),
    Synthetic("tapering", 6, 0.6, "factors"),
    Synthetic("tapering", 12, 0.1, "correlated", "heavy"),
    Synthetic("tapering", 15, 0.9, "normal", "unequal"),
    Synthetic("tapering", 25, 0.4, "skewed", "heavy"),
    Synthetic("tapering", 40, 0.6),
    Synthetic("tapering", 60, 0.3, "factors", "unequal"),
    Synthetic("tapering", 200, 0.6, "skewed"),
    Synthetic("dense", 5, 0.9, "correlated", "heavy"),
    Synthetic("dense", 8, 0.3, "skewed"),
    Synthetic("dense", 15, 0.15, "normal", "heavy"),
    Synthetic("dense", 25, 0.8, "factors"),
    Synthetic("dense", 30, 0.4, "correlated", "unequal"),
    Synthetic("dense", 60, 0.6),
    Synthetic("dense", 6, 0.7, "wild"),
    Synthetic("tapering", 10, 0.4, "wild"),
    Synthetic("tapering", 8, 0.8, "categories"),
    *_tables("tuning"),
    # Known to be hard: their tails are long.
    Real("modeldata", "credit_data", "Assets"),
    Real("wooldridge", "k401ksubs", "nettfa"),
    Real("survival", "flchain", "kappa"),
    Real("AER", "NMES1988", "income"),
    Real("ggplot2", "diamonds", "price"),
]

REPORTED: list[Known] = [
    Synthetic("sparse", 5, 0.7, "factors", "heavy"),
    Synthetic("sparse", 10, 0.1, "correlated"),
    Synthetic("sparse", 10, 0.5, "normal", "unequal"),
    Synthetic("sparse", 20, 0.9),
    Synthetic("sparse", 20, 0.3, "skewed", "heavy"),
    Synthetic("sparse", 50, 0.5, "factors"),
    Synthetic("sparse", 100, 0.7, "correlated", "unequal"),
    Synthetic("sparse", 200, 0.3),
    Synthetic("tapering", 5, 0.3, "normal", "heavy"),
    Synthetic("tapering", 10, 0.7, "skewed"),
    Synthetic("tapering", 20, 0.1),
    Synthetic("tapering", 20, 0.5, "factors", "unequal"),
    Synthetic("tapering", 30, 0.9, "correlated", "heavy"),
    Synthetic("tapering", 50, 0.3, "correlated"),
    Synthetic("tapering", 100, 0.7, "skewed", "unequal"),
    Synthetic("tapering", 200, 0.5, "normal", "heavy"),
    Synthetic("dense", 5, 0.1, "skewed", "unequal"),
    Synthetic("dense", 10, 0.5, "correlated"),
    Synthetic("dense", 10, 0.9, "factors", "unequal"),
    Synthetic("dense", 20, 0.7, "skewed", "heavy"),
    Synthetic("dense", 20, 0.3, "factors"),
    Synthetic("dense", 50, 0.5, "normal", "unequal"),
    Synthetic("dense", 50, 0.9, "correlated", "heavy"),
    Synthetic("dense", 200, 0.7),
    *_tables("reported"),
]

# Pure noise, with the rows to draw.
NOISE: list[tuple[Synthetic, int]] = [
    (Synthetic("sparse", 5, 0.0), 20),
    (Synthetic("sparse", 30, 0.0), 40),
    (Synthetic("sparse", 20, 0.0, "factors", "heavy"), 200),
    (Synthetic("sparse", 20, 0.0, "skewed", "skewed"), 100),
    (Synthetic("sparse", 200, 0.0, "correlated"), 30),
    (Synthetic("sparse", 10, 0.0), 20_000),
]
