"""What was read from the visitor's file, and what part each column plays."""

import streamlit as st

from ui.data_columns import column_editor
from ui.data_reading import reading
from ui.data_remedies import column_problems, missing_codes
from ui.data_rows import lost_rows, preview
from ui.shell import require_shell

require_shell()

st.title("Is the data read as you meant?", anchor=False)
if reading():
    column_problems()
    missing_codes()
    preview()

    st.subheader("Columns", anchor=False)
    st.caption("Double-click a role or a type to change it.")
    column_editor()

    st.subheader("Rows left out", anchor=False)
    lost_rows()
