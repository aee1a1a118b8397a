"""Is this sample large enough?"""

import streamlit as st

from ui import state
from ui.shell import require_shell

require_shell()

st.dataframe(state.table().frame)
