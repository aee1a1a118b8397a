"""Time columns as people write them."""

import pandas as pd
import pytest

from core.sample.ordering import time_values


@pytest.mark.parametrize("form", ["{} Q{}", "{}Q{}", "{}-q{}"])
def test_a_quarter_stands_for_its_first_day(form):
    quarters = pd.period_range("1999Q3", periods=6, freq="Q")
    frame = pd.DataFrame({"written": [form.format(q.year, q.quarter) for q in quarters]})
    frame["date"] = quarters.to_timestamp()
    assert time_values(frame, "written").tolist() == time_values(frame, "date").tolist()
