"""Worked examples: two simulated studies, and public-domain tables that ship with statsmodels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pandas as pd

from ..settings import Settings
from .simulate import Simulation, simulate


@dataclass(frozen=True, eq=False)
class Example:
    title: str
    description: str
    credit: str
    settings: Settings
    load: Callable[[], pd.DataFrame]

    @property
    def frame(self) -> pd.DataFrame:
        """A fresh copy, built on request: listing the examples must not import statsmodels."""
        return self.load()


WHEAT_TRIAL = Simulation(rows=50, candidates=20, true_terms=4, noise=0.6, seed=12)

# Mean, standard deviation and decimals of the response, the four real terms, then the rest.
_WHEAT_COLUMNS = {
    "Yield (kg/ha)": (6200, 870, 0),
    "Nitrogen (kg/ha)": (140, 30, 0),
    "Weed cover (%)": (18, 5, 1),
    "Rainfall (mm)": (420, 60, 0),
    "Sowing delay (days)": (20, 5.5, 0),
    "Phosphorus (kg/ha)": (45, 9, 0),
    "Potassium (kg/ha)": (80, 15, 0),
    "Sulphur (kg/ha)": (22, 5, 1),
    "Soil pH": (6.6, 0.35, 2),
    "Clay (%)": (26, 6, 1),
    "Organic matter (%)": (3.4, 0.7, 2),
    "Topsoil depth (cm)": (32, 6, 0),
    "Stones (%)": (9, 2.5, 1),
    "Slope (degrees)": (4, 1.1, 1),
    "Altitude (m)": (180, 45, 0),
    "Sunshine (hours)": (980, 70, 0),
    "Temperature (°C)": (14.5, 0.9, 1),
    "Wind speed (km/h)": (13, 2.5, 1),
    "Seed rate (kg/ha)": (170, 20, 0),
    "Row spacing (cm)": (15, 2, 1),
    "Distance to hedge (m)": (60, 16, 0),
}


HOSPITAL = Simulation(rows=240, candidates=10, true_terms=3, noise=1.2, prevalence=0.2, seed=5)

_HOSPITAL_COLUMNS = {
    "Readmitted": (0, 1, 0),
    "Age": (66, 9, 0),
    "Kidney function (eGFR)": (72, 16, 0),
    "Heart rate": (78, 11, 0),
    "Systolic pressure (mmHg)": (132, 17, 0),
    "Body mass index": (28, 3.8, 1),
    "Haemoglobin (g/L)": (132, 14, 0),
    "Sodium (mmol/L)": (139, 3, 0),
    "Potassium (mmol/L)": (4.3, 0.4, 1),
    "Cholesterol (mmol/L)": (5.1, 0.9, 1),
    "Temperature (°C)": (36.8, 0.35, 1),
}


def _in_units(
    simulation: Simulation, columns: Mapping[str, tuple[float, float, int]]
) -> pd.DataFrame:
    standard = simulate(simulation).frame.to_numpy().T
    return pd.DataFrame(
        {
            name: np.round(mean + spread * values, decimals)
            for values, (name, (mean, spread, decimals)) in zip(
                standard, columns.items(), strict=True
            )
        }
    )


def _wheat_trial() -> pd.DataFrame:
    return _in_units(WHEAT_TRIAL, _WHEAT_COLUMNS)


def _hospital() -> pd.DataFrame:
    frame = _in_units(HOSPITAL, _HOSPITAL_COLUMNS)
    return frame.assign(Readmitted=frame["Readmitted"].map({0: "no", 1: "yes"}))


def _bundled(dataset: str, names: dict[str, str]) -> pd.DataFrame:
    """These columns of a statsmodels data set, under names that explain themselves."""
    frame: pd.DataFrame = import_module(f"statsmodels.datasets.{dataset}").load_pandas().data
    return frame.reset_index()[list(names)].rename(columns=names)


def _voters() -> pd.DataFrame:
    return _bundled(
        "anes96",
        {
            "PID": "Party (0 Democrat to 6 Republican)",
            "selfLR": "Own views (1 left to 7 right)",
            "ClinLR": "Clinton seen as (1 left to 7 right)",
            "DoleLR": "Dole seen as (1 left to 7 right)",
            "age": "Age",
            "educ": "Education (1 to 7)",
            "income": "Income band (1 to 24)",
            "TVnews": "TV news (times a week)",
            "logpopul": "Town size (log)",
        },
    )


def _states() -> pd.DataFrame:
    return _bundled(
        "statecrime",
        {
            "state": "State",
            "poverty": "Poverty (%)",
            "hs_grad": "High school graduates (%)",
            "single": "Single-headed families (%)",
            "urban": "Urban population (%)",
            "violent": "Violent crimes per 100,000",
            "murder": "Murders per 100,000",
        },
    )


def _firms() -> pd.DataFrame:
    """In logs, since the largest firm invests hundreds of times as much as the smallest."""
    amounts = {"value": "Market value (log)", "capital": "Plant and equipment (log)"}
    frame = _bundled("grunfeld", {"firm": "Firm", "year": "Year", "invest": "Investment"} | amounts)
    return frame.assign(**{name: np.log(frame[name]).round(4) for name in amounts.values()})


def _economy() -> pd.DataFrame:
    levels = {
        "realgdp": "GDP",
        "realcons": "Consumption",
        "realinv": "Investment",
        "realgovt": "Federal spending",
        "realdpi": "Disposable income",
        "m1": "Money stock",
    }
    rates = {"infl": "Inflation (%)", "tbilrate": "Interest rate (%)", "unemp": "Unemployment (%)"}
    raw = _bundled("macrodata", {"year": "year", "quarter": "quarter"} | rates | levels)
    starts = pd.DataFrame({"year": raw["year"], "month": 3 * raw["quarter"] - 2, "day": 1})
    growth = (100 * raw[list(levels.values())].pct_change()).round(3).add_suffix(" growth (%)")
    frame = pd.concat(
        [pd.to_datetime(starts).rename("Quarter"), raw[list(rates.values())], growth], axis=1
    )
    return frame.iloc[1:].reset_index(drop=True)  # the first quarter has no growth


_BUNDLED = "Public domain, from statsmodels.datasets."

EXAMPLES: dict[str, Example] = {
    "wheat": Example(
        "Wheat trial (simulated)",
        "50 plots and 20 measurements, of which only four affect the yield.",
        "Simulated: yield depends on nitrogen, weed cover, rainfall and sowing delay, plus noise.",
        Settings(response="Yield (kg/ha)"),
        _wheat_trial,
    ),
    "hospital": Example(
        "Readmissions (simulated, yes or no)",
        "Whether 240 patients came back within a month, from ten measurements at discharge.",
        "Simulated: the risk depends on age, kidney function and heart rate. No real patients.",
        Settings(response="Readmitted"),
        _hospital,
    ),
    "voters": Example(
        "US voters, 1996 (a large survey)",
        "Party leaning of 944 voters, from their views and background.",
        f"American National Election Studies, 1996. {_BUNDLED}",
        Settings(response="Party (0 Democrat to 6 Republican)"),
        _voters,
    ),
    "states": Example(
        "US states, 2009 (a small table)",
        "Poverty in 50 states and the District of Columbia, from five social measures.",
        f"Statistical Abstract of the United States and the US Census Bureau. {_BUNDLED}",
        Settings(response="Poverty (%)"),
        _states,
    ),
    "firms": Example(
        "US firms, 1935 to 1954 (grouped rows)",
        "Yearly investment, in 1947 dollars and on a log scale: 220 rows, but only 11 firms.",
        f"Grunfeld's investment data, as recreated by Kleiber and Zeileis (2008). {_BUNDLED}",
        Settings(response="Investment", log_response=True, group="Firm"),
        _firms,
    ),
    "economy": Example(
        "US economy, 1959 to 2009 (a time series)",
        "Inflation over 202 quarters, each much like the one before.",
        f"Federal Reserve Bank of St. Louis (FRED) and the Bureau of Labor Statistics. {_BUNDLED}",
        Settings(response="Inflation (%)", time="Quarter"),
        _economy,
    ),
}
"""By short name. The first is the one that the dashboard opens on."""
