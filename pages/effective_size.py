"""How many independent rows are these rows worth?"""

import streamlit as st

from ui.common.shell import require_shell
from ui.effective_size import calculator, files, table

require_shell()

VIEWS = {
    table.EXAMPLES_VIEW: table.worked_examples,
    table.TABLE_VIEW: table.held_table,
    "MCMC chains": files.chains,
    "Matrix": files.matrix,
    "Calculator": calculator.calculator,
}

st.header("What are the rows really worth?", anchor=False)
VIEWS[table.choose_view(list(VIEWS))]()
