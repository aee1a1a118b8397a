"""Rows that are no observations are found by their numbers, and other tables are kept apart."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, read_table


def plots(rows=40, seed=0):
    rng = np.random.default_rng(seed)
    numbers = rng.gamma(6, [90, 1.1, 0.3], (rows, 3)).round(2)
    frame = pd.DataFrame(numbers, columns=["rain", "ph", "crop"])
    return frame.assign(plot=[f"P{n}" for n in range(rows)])[["plot", *frame.columns]]


def summary(frame, label, statistic):
    return frame.iloc[:, 1:].agg(statistic).round(3).to_frame().T.assign(plot=label)[frame.columns]


def read(*parts, **options):
    return read_table(pd.concat(parts).to_csv(index=False).encode(), **options)


def assert_same(table, want):
    pd.testing.assert_frame_equal(table.frame, want.reset_index(drop=True))


DATA = plots()


@pytest.mark.parametrize("label", ["Yhteensä", "", "P99"])
@pytest.mark.parametrize("statistic", ["sum", "mean"])
@pytest.mark.parametrize("at", [0, 17, 40])
def test_a_sum_or_mean_under_any_label_in_any_place(label, statistic, at):
    table = read(DATA[:at], summary(DATA, label, statistic), DATA[at:])
    assert_same(table, DATA)
    assert f"row {at + 2} " in table.notes[-1]


@pytest.mark.parametrize("above", [0, 2, 6])
def test_a_block_of_statistics(above):
    names = ["mean", "std", "skew", "min", "median", "max"]
    block = [summary(DATA, f"統計{n}", name) for n, name in enumerate(names)]
    assert_same(read(*block[:above], DATA, *block[above:]), DATA)


def test_sums_of_some_columns_beside_means_of_others():
    mixed = summary(DATA, "", "sum").assign(ph=DATA.ph.mean())
    assert_same(read(DATA, mixed), DATA)


@pytest.mark.parametrize("statistic", ["sum", "mean"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_row_for_each_group(statistic, order):
    groups = [DATA[:9], DATA[9:12], DATA[12:30], DATA[30:]]
    pairs = [[group, summary(group, f"G{n}", statistic)][::order] for n, group in enumerate(groups)]
    assert_same(read(*(part for pair in pairs for part in pair)), DATA)


@pytest.mark.parametrize("shuffled", [False, True])
def test_regions_among_countries(shuffled):
    data = plots()
    data.iloc[0, 1:] *= 8  # a country larger than a region
    members = [data[::2], data[1::2], data[3:8], data]
    whole = pd.concat([data, *(summary(m, f"R{n}", "sum") for n, m in enumerate(members))])
    whole = whole.sample(frac=1, random_state=0) if shuffled else whole
    assert_same(read(whole), whole[whole["plot"].str.startswith("P")])


def test_regions_that_cannot_be_told_apart_are_a_question():
    regions = [summary(DATA[n::7], f"R{n}", "sum") for n in range(4)]
    world = summary(plots(42), "World", "sum")
    with pytest.raises(InputError, match=r'Row 46 \("World"\) looks like a total'):
        read(DATA, *regions, world)
    assert len(read(DATA, *regions, world, last_row=46).frame) == 45


def test_rows_added_below_a_total_are_kept():
    assert_same(read(DATA[:37], summary(DATA[:37], "Total", "sum"), DATA[37:]), DATA)


def test_the_last_row_option_keeps_every_row():
    assert len(read(DATA, summary(DATA, "All", "sum"), last_row=42).frame) == 41


def test_ordinary_tables_lose_no_row():
    rng = np.random.default_rng(0)
    grid = np.array([(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1)])
    for rows in (6, 9, 15, 40, 200):
        for values in (
            rng.poisson(2, (rows, 3)),
            rng.integers(1, 6, (rows, 8)),
            rng.lognormal(0, 2, (rows, 2)).round(1),
            (100 + rng.normal(size=(rows, 1)).cumsum(axis=0) + [0, 0, 0.01]).round(2),
            np.c_[np.resize(grid, (rows, 2)), rng.normal(size=rows).round(1)],
            np.corrcoef(rng.normal(size=(8, rows))).round(2),
        ):
            assert len(read(pd.DataFrame(values).add_prefix("x")).frame) == len(values)


FIRST = DATA.to_csv(index=False)
OTHER = plots(6, seed=1)


@pytest.mark.parametrize(
    "second",
    [
        "\nBy year\n" + OTHER.to_csv(index=False),
        "By year\n" + OTHER.to_csv(index=False),
        "\n" + OTHER.add_suffix("_b").to_csv(index=False),
        "\n\nKey\n" + OTHER.assign(more=1.5).to_csv(index=False) + "\nPrinted today\n",
    ],
)
def test_a_second_table_is_not_joined_on(second):
    table = read_table((FIRST + second).encode())
    assert_same(table, DATA)
    assert "second table" in table.notes[0]


def test_another_page_of_the_same_table_is_joined_on():
    text = f"Trial\n{FIRST}\nTrial\n{OTHER.to_csv(index=False)}\n{OTHER.to_csv(index=False)}"
    assert len(read_table(text.encode()).frame) == 52


def test_a_table_beside_is_left_out_unless_it_has_the_same_rows():
    def beside(other):
        return read(pd.concat([DATA.assign(**{"": None}), other.add_suffix("_b")], axis=1))

    assert_same(beside(OTHER), DATA)
    assert beside(plots(40, seed=2)).frame.shape == (40, 8)


def test_a_header_of_three_rows_as_pandas_writes_it():
    frame = DATA.iloc[:, 1:].set_axis(pd.date_range("2024-01-01", periods=40, name="Date"))
    wide = frame.set_axis(pd.MultiIndex.from_product([frame, ["AAA"]], names=["P", "T"]), axis=1)
    table = read_table(wide.to_csv().encode())
    pd.testing.assert_frame_equal(table.frame, frame.reset_index(), check_dtype=False)
