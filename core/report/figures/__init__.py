"""Plotly figures, shared by the dashboard, the HTML report and notebooks."""
