import numpy as np
import pandas as pd

from core.report.figures.gaps import gap_pattern


def test_each_gap_is_drawn_in_its_row_with_the_emptiest_column_first():
    frame = pd.DataFrame({"whole": 1.0, "one": [1, np.nan, 3], "<b>": [None, "x", None]})
    chart = gap_pattern(frame)
    assert np.array_equal(chart.data[0].z, [[1, 0, 1], [0, 1, 0]])
    assert chart.layout.yaxis.ticktext == ("&lt;b&gt; (2)", "one (1)")
    assert gap_pattern(frame[["whole"]]) is None


def test_a_large_table_is_drawn_in_bands_that_keep_a_single_gap():
    frame = pd.DataFrame({"x": np.ones(300_000)})
    frame.loc[299_999, "x"] = np.nan
    (shares,) = gap_pattern(frame).data[0].z
    assert list(shares) == [0] * 299 + [0.001]
