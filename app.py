"""The dashboard: `streamlit run app.py`, or `samplecheck` once installed."""

from ui.shell import main

main()
