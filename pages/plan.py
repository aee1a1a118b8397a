"""How many rows will a study need, before there are any?"""

import streamlit as st

from ui.common.shell import require_shell
from ui.plan import answer, controls

require_shell()

asked, answered = st.columns((1, 2.6), gap="large")
with asked:
    st.markdown("**Plan.** No data yet? Say what you expect, and get the rows to collect.")
    controls.draw(answer.on_slide)
with answered:
    answer.show()
