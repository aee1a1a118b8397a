"""Taking the result away."""

import streamlit as st

from ui import export_parts
from ui.shell import require_shell
from ui.widgets import say

require_shell()

st.title("Take the result away", anchor=False)
report = export_parts.report_on_screen()
say(report.wording.headline)

export_parts.downloads(report)
export_parts.methods(report)
export_parts.pictures(report)
export_parts.reproduction(report)
