"""The dashboard: `streamlit run app.py`, or `samplecheck` once installed."""

from ui.common.shell import main

main()
