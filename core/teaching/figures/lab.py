"""One simulated sample's results, drawn over the truth."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ...phrases import counted
from ...report.figures import style
from ...report.figures.curves import (
    by_terms,
    error_name,
    held_out_traces,
    in_sample_line,
    k1_mark,
    off_scale,
)
from ...report.figures.style import HELD_OUT, IN_SAMPLE, NEUTRAL, TRUTH, Spec
from ...report.wording.formats import number
from ...sample.simulate import YesNoTruth
from ..marking import Marked

# In units of the response's variance, so that they suit every recipe and can hold still.
ERROR_RANGE = [0, 1.5]
_WIDE_RANGE = [0, 2.5]  # for pure noise and dependent rows, whose true error climbs past 1
_LOG_ERROR_RANGE = [-2.3, 0.6]
_COEFFICIENT_RANGE = [-1.1, 1.1]
_HEIGHT = 300

_REAL = {"color": TRUTH, "size": 11, "symbol": "circle"}
_GARBAGE = {"color": NEUTRAL, "size": 7, "symbol": "x"}


def error_against_truth(marked: Marked, *, logarithmic: bool = False) -> go.Figure:
    """The check's own Figure 5, with the true error and the noise floor added."""
    curves, error = marked.curves, marked.true_error
    held_out, last = curves.cross_validation, len(marked.sample.terms)
    steps = ["no chosen terms", *(f"adds {term.name}" for term in curves.order)]
    kinds = ["", *np.where(marked.models.real[: len(error) - 1], "Real", "Garbage")]
    truth = style.line(
        np.arange(len(error)),
        error,
        "True error",
        TRUTH,
        dash="dot",
        mode="lines+markers",
        text=steps[: len(error)],
        hovertemplate="<b>k = %{x}</b>: %{text}<br>True error %{y:.3g}<extra></extra>",
    )
    traces = [
        *(each | {"mode": "lines"} for each in held_out_traces(held_out, curves.order, HELD_OUT)),
        in_sample_line(curves, curves.in_sample.d),
        level(marked.truth.floor, (-last, 2 * last), "Noise floor", NEUTRAL),
        *_marked_by_kind(truth, kinds, {"Real": _REAL, "Garbage": _GARBAGE}),
    ]
    unit = round(marked.truth.variance, 9)
    yaxis: Spec
    if logarithmic:
        low, high = (end + math.log10(unit) for end in _LOG_ERROR_RANGE)
        yaxis = {"type": "log", "tickvals": [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3][unit == 1 :]}
    else:
        plain = marked.real_terms and marked.sample.units.structure == "independent"
        low, high = (unit * end for end in (ERROR_RANGE if plain else _WIDE_RANGE))
        yaxis = {"dtick": 0.5 if unit == 1 else None}
        if error.max() > high:
            traces.append(off_scale(error, (low, high)) | {"name": "Truth is higher"})
    return by_terms(
        traces,
        held_out.d,
        (low, high),
        k1_mark(held_out.d, held_out.k1),
        last=last,
        title="Error as terms are added",
        look_for="Real terms tend to lower the true error, and garbage tends to raise it.",
        y_title=f"{error_name(curves)}, D̄(k)",
        yaxis=yaxis,
        height=_HEIGHT,
        validated=False,
    )


def _marked_by_kind(trace: Spec, kinds: Sequence[str], markers: dict[str, Spec]) -> list[Spec]:
    """One trace for all kinds, as each trace slows the browser, and empty ones for the legend."""
    unmarked = {"color": NEUTRAL, "size": 0, "symbol": "circle"}
    each = {key: [markers.get(kind, unmarked)[key] for kind in kinds] for key in unmarked}
    solid = {"opacity": 1, "line": {"width": 0}}  # plotly takes a list of sizes for bubbles
    keys = [dots([], [], name, marker) for name, marker in markers.items()]
    return [trace | {"marker": each | solid}, *keys]


def coefficients_against_truth(marked: Marked) -> go.Figure:
    """Every candidate's true coefficient, and those of the model with K1 terms."""
    truth, k1 = marked.truth, marked.curves.k1
    true = dict(zip(truth.names, truth.coefficients, strict=True))
    if truth.square_coefficient:
        true = {"x1²": truth.square_coefficient} | true
    chosen = marked.curves.order[:k1]
    names = np.array([term.name for term in chosen])
    fitted = np.array(
        [
            (marked.models.squares if term.function == "square" else marked.models.linear)[
                k1, truth.names.index(term.sources[0])
            ]
            for term in chosen
        ]
    )
    real = marked.models.real[:k1]
    hover, yes_no = "%{x}: %{y:.2f}", isinstance(truth, YesNoTruth)
    reach = max(1.5 * np.abs(truth.coefficients).max(), 2) if yes_no else 1
    effects = {name: value for name, value in true.items() if value}
    fill = {"color": style.translucent(TRUTH, 0.5)}
    bars = {"type": "bar", "x": list(effects), "y": list(effects.values()), "marker": fill}
    places = [*true, *(name for name in names.tolist() if name not in true)]
    fits = dots(names, fitted, "Fitted", _REAL, hovertemplate=hover, showlegend=False)
    markers = {
        "Fitted": _REAL | {"color": IN_SAMPLE, "size": 10},
        "Garbage": _GARBAGE | {"size": 10},
    }
    return style.figure(
        [
            bars | {"name": "True", "width": 0.8, "hovertemplate": hover},
            *_marked_by_kind(fits, ["Fitted" if each else "Garbage" for each in real], markers),
        ],
        title="The model at K1",
        look_for="A bar with no mark is a real term that was missed.",
        x_title="Candidate",
        y_title="Log odds ratio" if yes_no else "Coefficient",
        height=_HEIGHT,
        xaxis={
            "type": "category",
            "categoryarray": places,
            "range": [-0.8, len(places) - 0.2],
            "tickangle": 0,
            "nticks": 6,
        },
        yaxis={
            "range": [reach * end for end in _COEFFICIENT_RANGE],
            "zeroline": True,
            "zerolinecolor": NEUTRAL,
            "dtick": None if yes_no else 0.5,
        },
        validated=False,
        **style.ROOM_FOR_FLAG,
    )


def reading(marked: Marked) -> str:
    """What the two charts show, in a sentence or two."""
    curves, k1 = marked.curves, marked.curves.k1
    garbage = marked.models.garbage(k1)
    if k1 == 0:
        chosen = "none beats the mean"
    elif marked.real_terms == 0:
        chosen = "only garbage, as there is no real term to find"
    else:
        chosen = f"{k1 - garbage} real (of {marked.real_terms}) and {garbage or 'no'} garbage"
    if marked.truth.square_coefficient:
        chosen += ", counting x1² as real and every square as a candidate"
    ends = "is still falling" if 0 < k1 == curves.max_terms else "stops falling"
    fitted, s1, floor = curves.in_sample.d[k1], curves.cross_validation.s1, marked.truth.floor
    luck = "; measured errors can, by fitting this sample's luck" * bool(min(fitted, s1) < floor)
    error = "Brier score" if isinstance(marked.truth, YesNoTruth) else "error"
    return (
        f"The held-out error {ends} at K1 = {counted(k1, 'term')}: {chosen}. "
        f"That model's {error} is {number(fitted)} on the fitted rows, S1 = {number(s1)} on "
        f"held-out rows, and truly {number(marked.true_error[k1])}. No true error can get under "
        f"the noise floor of {number(floor)}{luck}."
    )


def dots(x: object, y: object, name: str, marker: Spec, **trace: object) -> Spec:
    """Markers without a line."""
    drawn = style.line(np.asarray(x), np.asarray(y), name, marker["color"])
    return drawn | {"mode": "markers", "marker": marker} | trace


def level(y: float, span: tuple[float, float], name: str, colour: str, dash: str = "solid") -> Spec:
    """A thin horizontal line that has its name in the legend."""
    thin = {"color": colour, "width": 1.5, "dash": dash}
    return style.line(span, [y, y], name, colour, line=thin, hoverinfo="skip")
