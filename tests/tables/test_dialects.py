"""Random tables, written in random dialects, come back with the same values."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from core import read_table

NAMES = ["yield", "Größe", "cost (€)", "rain, mm", "x1", "pH", 'size "L"', "a;b", "temp °C", "n"]
LEVELS = ["north", "Zürich", "very high", "None", "a, b", "it's", "5'2\"", "x|y", "low; dry"]
TITLES = [[], ["Field trial"], ["Field trial, spring 2024", ""], ["Report", "Made: today", ""]]


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(6, 40))
    makers = {
        "float": lambda: rng.normal(size=rows) * 10.0 ** rng.integers(-8, 8),
        "money": lambda: rng.uniform(-9e4, 9e4, rows).round(2),
        "whole": lambda: rng.integers(-50, 50_000, rows).astype(float),
        "level": lambda: rng.choice(rng.choice(LEVELS, 3), rows),
        "date": lambda: pd.Timestamp("2020-01-31") + pd.to_timedelta(np.arange(rows) * 9, "D"),
    }
    kinds = ["money", *draw(st.lists(st.sampled_from(list(makers)), min_size=1, max_size=6))]
    names = rng.choice(NAMES, len(kinds), replace=False).tolist()
    frame = pd.DataFrame({name: makers[kind]() for name, kind in zip(names, kinds, strict=True)})
    for name in names[1:]:
        frame.loc[1 + rng.choice(rows - 1, draw(st.integers(0, 2))), name] = None
    return frame[rng.permutation(names)]


def spell(value, decimal, thousands, missing, date_form):
    if pd.isna(value):
        return missing
    if isinstance(value, pd.Timestamp):
        return value.strftime(date_form)
    if isinstance(value, str):
        return value
    text = f"{int(value):,}" if value.is_integer() else f"{value:,}"
    group = {".": ",", ",": "."}[decimal] if thousands == "mark" else thousands
    return text.translate({ord(","): group, ord("."): decimal})


def assert_same(got, want):
    pd.testing.assert_frame_equal(got, want, check_dtype=False, check_exact=True)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    frame=tables(),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    thousands=st.sampled_from(["", "", "mark", "\xa0"]),
    missing=st.sampled_from(["", "NA", "#N/A", "NaN"]),
    date_form=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    titles=st.sampled_from(TITLES),
    footer=st.sampled_from([[], ["", "Source: our own survey"], ["* estimated"]]),
)
def test_text(
    frame, separator, decimal, thousands, missing, date_form, quoting, line_end, encoding, titles,
    footer,
):  # fmt: skip
    file = io.StringIO()
    file.writelines(line + line_end for line in titles)
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerow(frame.columns)
    for row in frame.itertuples(index=False):
        writer.writerow(spell(value, decimal, thousands, missing, date_form) for value in row)
    file.writelines(line + line_end for line in footer)
    table = read_table(file.getvalue().encode(encoding))
    assert_same(table.frame, frame)
    assert table.header_row == len(titles) + 1


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(frame=tables(), width=st.integers(1, 25))
def test_aligned_text(frame, width):
    def padded(cell):
        plain = " " not in cell and '"' not in cell
        return (cell if plain else '"' + cell.replace('"', '""') + '"').rjust(width)

    rows = [frame.columns, *frame.itertuples(index=False)]
    lines = [" ".join(padded(spell(v, ".", "", "NA", "%Y-%m-%d")) for v in row) for row in rows]
    assert_same(read_table("\n".join(lines).encode()).frame, frame)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(frame=tables(), titles=st.sampled_from(TITLES), indent=st.integers(0, 2))
def test_workbook(frame, titles, indent):
    frame = frame.map(lambda v: float(f"{v:.15g}") if isinstance(v, float) else v)  # as stored
    book = openpyxl.Workbook()
    for row in [*([title] for title in titles), frame.columns, *frame.itertuples(index=False)]:
        book.active.append([None] * indent + [None if pd.isna(v) else v for v in row])
    file = io.BytesIO()
    book.save(file)
    assert_same(read_table(file).frame, frame)
