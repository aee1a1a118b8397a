"""Effective sizes from files that are not one table of rows: MCMC chains, and a matrix."""

from collections.abc import Hashable, Sequence

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.ess.chain_tables import parameter_names, read_draws
from core.ess.chains import chain_size, focus_on
from core.ess.evidence import ChainEvidence
from core.ess.examples import example_chains
from core.ess.matrix import matrix_size, read_matrix
from core.ess.samplers import is_sampler_output
from core.ess.size import measured_columns
from core.limits import MAX_BYTES
from core.tables import read_table
from ui.common.cache import remember
from ui.common.intake import files_box
from ui.common.state import File
from ui.common.widgets import progress
from ui.effective_size.result import show_result

_EXAMPLE_MATRIX = "\n".join(
    "  ".join(f"{0.6 ** abs(i - j):.3f}" for j in range(6)) for i in range(6)
)


def chains() -> None:
    files = files_box(
        "ess_chains", "Output of Stan, BEAST, MrBayes or JAGS, or any table of draws", several=True
    )
    if sum(len(file.data) for file in files) > MAX_BYTES:
        raise InputError(f"Together the files are over the limit of {MAX_BYTES // 10**6} MB.")
    if not files:
        st.caption("Until you add files, this shows four simulated chains of three parameters.")
        show_chains(example_chains(), "example")
        return
    key = tuple((file.name, file.sha256) for file in files)
    show_chains(remember("ess_frames", key, lambda: list(map(_frame, files)), keep=1), key)


def show_chains(frames: Sequence[pd.DataFrame], key: Hashable) -> None:
    """`key` differs whenever the frames do."""
    chain = _chain_columns(frames[0], key) if len(frames) == 1 else ()
    names = remember("ess_parameters", (key, chain), lambda: parameter_names(frames, chain))
    focus, unwanted, start = st.columns([2, 2, 1])
    leave_out = unwanted.multiselect(
        "Leave out",
        names,
        placeholder="Nothing",
        help="Columns that are no parameters, or that you do not need. A counter is never used.",
        key=f"ess_leave_out_{hash((key, chain))}",
        persist_state="session",
    )
    percent = start.number_input(
        "Burn-in, %",
        0,
        90,
        None,
        5,
        placeholder="Automatic",
        help="The share to drop from the start of each chain. Left empty, Stan's warm-up is "
        "dropped, and a BEAST or MrBayes log loses what Tracer or MrBayes would drop.",
        key=f"ess_burn_in_{hash(key)}",
        persist_state="session",
    )
    burn_in = None if percent is None else percent / 100
    with progress() as report:
        result = remember(
            "ess_chains",
            (key, chain, tuple(leave_out), burn_in),
            lambda: chain_size(read_draws(frames, None, chain, None, leave_out, burn_in), report),
        )
    if isinstance(result.evidence, ChainEvidence):
        name = focus.selectbox(
            "Parameter",
            [parameter.name for parameter in result.evidence.parameters],
            index=None,
            placeholder="The one that is sampled worst",
        )
        result = result if name is None else focus_on(result, name)
    show_result(result)


def matrix() -> None:
    st.caption(
        "If you know how the observations are correlated, the answer is exact. Give their "
        "covariance or correlation matrix, with one row and one column per observation (not per "
        "variable). The lower triangle is enough."
    )
    typed, uploaded = st.columns(2)
    with uploaded:
        files = files_box("ess_matrix", "Or upload it", several=False, every_upload=True)
    text = typed.text_area(
        "Paste the matrix",
        _EXAMPLE_MATRIX,
        height=180,
        disabled=bool(files),
        key="ess_matrix_text",
        persist_state="session",
    )
    file = files[0] if files else File.of("Pasted matrix", text.encode())
    show_result(
        remember(
            "ess_matrix",
            (file.name, file.sha256),
            lambda: matrix_size(read_matrix(file.data, name=file.name)),
            keep=1,
        )
    )


def _chain_columns(frame: pd.DataFrame, key: Hashable) -> tuple[str, ...]:
    """The `chain` argument for one table."""
    if is_sampler_output(frame):
        return ()
    labelled = [name for name in frame.columns if str(name).strip("._").lower() == "chain"]
    chosen = st.multiselect(
        "Where are the chains?",
        frame.columns,
        labelled or [name for name in measured_columns(frame) if "chain" in name.lower()],
        placeholder="The whole table is one chain",
        help="Choose the one column that says which chain a row is from, or one column per chain.",
        key=f"ess_chain_columns_{hash(key)}",
        persist_state="session",
    )
    return tuple(chosen)


def _frame(file: File) -> pd.DataFrame:
    try:
        return read_table(file.data, name=file.name).frame
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
