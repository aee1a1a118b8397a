"""Taking the result away."""

import streamlit as st

from ui.common.shell import require_shell
from ui.common.widgets import say
from ui.export import parts

require_shell()

st.title("Take the result away", anchor=False)
report = parts.report_on_screen()
say(report.wording.headline)

parts.downloads(report)
parts.methods(report)
parts.pictures(report)
parts.reproduction(report)
