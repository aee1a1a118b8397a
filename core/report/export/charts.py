"""A report's figures, as they look away from the dashboard."""

import plotly.graph_objects as go

from ..figures import curves as by_terms
from ..figures import diagnostics as of_model
from ..figures import style
from ..figures.calibration import calibration
from ..figures.learning import learning_curve
from ..result import Result


def report_figures(report: Result) -> dict[str, go.Figure]:
    """Every figure that applies, by the name that its saved picture gets."""
    sample, curves, found = report.sample, report.curves, report.diagnostics
    figures = {
        "held_out_error": by_terms.held_out_error(sample, curves, kept=not report.dip_is_chance),
        "in_sample_error": by_terms.in_sample_error(curves),
        "held_out_correlation": by_terms.held_out_correlation(curves),
        "in_sample_correlation": by_terms.in_sample_correlation(curves),
        **by_terms.algorithms(sample, curves),
        "instability": by_terms.instability(curves),
        "learning_curve": learning_curve(report),
        "selection_shares": of_model.selection_shares(found) if sample.procedure.selects else None,
    }
    if found.discrimination:
        figures["calibration"] = calibration(found.discrimination)
    if found.has_residuals and not sample.outcome:
        if report.model.terms:
            figures["residuals_by_prediction"] = of_model.residuals_by_prediction(found)
        figures["normal_plot"] = of_model.normal_plot(found)
        if sample.units.structure == "serial":
            figures["residuals_in_order"] = of_model.residuals_in_order(found)
    if found.focus:
        effect = sample.smallest_coefficient
        figures["focus_interval"] = of_model.focus_interval(found.focus, effect)
    return {name: figure for name, figure in figures.items() if figure is not None}


def on_white(figure: go.Figure) -> go.Figure:
    """Importing Streamlit changes the default to a template that only its own page can draw."""
    figure.layout.template = style.ON_WHITE
    return figure


def titled(figure: go.Figure) -> go.Figure:
    """On white, with its title drawn inside it, for where no page shows it above."""
    title, _ = style.heading(figure)
    place = {"x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 12}, "font": {"size": 17}}
    return on_white(figure).update_layout(
        title={"text": style.label(title), **place},
        margin_t=figure.layout.margin.t + 40,
        height=figure.layout.height + 40,
    )
