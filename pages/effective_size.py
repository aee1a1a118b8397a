"""How many independent rows are these rows worth?"""

import streamlit as st

from ui import ess_calculator, ess_files, ess_table
from ui.shell import require_shell

require_shell()

VIEWS = {
    ess_table.EXAMPLES_VIEW: ess_table.worked_examples,
    ess_table.TABLE_VIEW: ess_table.held_table,
    "MCMC chains": ess_files.chains,
    "Matrix": ess_files.matrix,
    "Calculator": ess_calculator.calculator,
}

st.header("What are the rows really worth?", anchor=False)
VIEWS[ess_table.choose_view(list(VIEWS))]()
