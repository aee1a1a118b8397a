"""The design of a long table, which is built a block of rows at a time."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import InputError, leave_one_out
from core.sample.design import Design, Layout


def test_every_column_is_centred_and_spans_one():
    values = np.random.default_rng(0).standard_t(2, (50_000, 4)) + 7
    design = Design.of(values[:, :3], values[:, 3], Layout.of(np.ones(3, np.int64)))
    expected = (values - values.mean(axis=0)) / np.ptp(values, axis=0)
    assert_allclose(design.columns, np.column_stack([np.ones(50_000), expected]), atol=1e-12)


def test_a_gap_in_the_last_block_is_found():
    x = np.random.default_rng(0).normal(size=(50_000, 3))
    x[-1, 1] = np.nan
    with pytest.raises(InputError, match=r"X\[49999, 1\] is nan"):
        leave_one_out(x, x[:, 0])
