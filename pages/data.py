"""What was read from the visitor's file, and what part each column plays."""

import streamlit as st

from ui.common.shell import require_shell
from ui.data.columns import column_editor
from ui.data.reading import reading
from ui.data.remedies import column_problems, missing_codes
from ui.data.rows import gaps, lost_rows, preview

require_shell()

st.title("Is the data read as you meant?", anchor=False)
if reading():
    column_problems()
    missing_codes()
    preview()

    st.subheader("Columns", anchor=False)
    st.caption("Double-click a role or a type to change it.")
    column_editor()

    gaps()
    st.subheader("Rows left out", anchor=False)
    lost_rows()
