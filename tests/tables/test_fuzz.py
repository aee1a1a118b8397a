import contextlib
import io
import random

import pandas as pd

from benchmarks.fuzz_reader import fuzz, mutated_bytes
from core import InputError, read_table


def test_damaged_files_end_in_a_table_or_a_refusal():
    endings, failures = fuzz(300)
    assert not failures, failures[0]
    assert endings["table"] > 100
    assert endings["refused"] > 50


def test_formats_that_are_read_in_this_process_cannot_end_it():
    frame, stata = pd.DataFrame({"a": [1.5, 2, 7], "b": [3, 1, 4]}), io.BytesIO()
    frame.to_stata(stata, time_stamp=pd.Timestamp("2024-01-01"))
    read = 0
    for case in range(200):
        data = frame.to_parquet() if case % 2 else stata.getvalue()
        with contextlib.suppress(InputError):
            read += read_table(mutated_bytes(data, random.Random(case))).frame.size > 0
    assert 20 < read < 180
