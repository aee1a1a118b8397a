"""Results kept in the visitor's own session, so that nobody can be handed another's."""

from collections.abc import Callable, Hashable
from copy import copy
from typing import TypeVar

import streamlit as st

from core.errors import InputError

T = TypeVar("T")


def remember(name: str, key: Hashable, compute: Callable[[], T], *, keep: int = 2) -> T:
    """`compute()`, or its result from one of the last `keep` keys used under this name.

    An `InputError` is kept and raised again. Unlike `st.cache_data`, this neither hashes nor
    copies the data, and `compute` may draw a progress bar.
    """
    kept: dict[Hashable, T | InputError] = st.session_state.setdefault(f"_kept_{name}", {})
    result = kept.pop(key, None)
    if result is None:
        try:
            result = compute()
        except InputError as error:
            result = copy(error)  # without the traceback, which holds on to the data
    kept[key] = result
    for old in list(kept)[:-keep]:
        kept.pop(old, None)  # an outdated run may be doing the same
    if isinstance(result, InputError):
        raise copy(result)
    return result
