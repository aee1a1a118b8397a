"""Numbers, dates, levels and missing values as people write them."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, check, read_table
from core.sample.columns import describe_column

NAN = np.nan


def column(cells, separator="\t", **options):
    lines = [f"n{separator}x", *(f'{n}{separator}"{cell}"' for n, cell in enumerate(cells, 11))]
    return read_table("\n".join(lines).encode(), **options)


def problem(table):
    return describe_column(table.frame, "x").problem


@pytest.mark.parametrize(
    ("cells", "want"),
    [
        (["0,125", "2,750", "3,5"], [0.125, 2.75, 3.5]),
        (["1.234,5", "12.000", "7"], [1234.5, 12000, 7]),
        (["1,234.5", "12,000", "7"], [1234.5, 12000, 7]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["1\xa0234,5", "12\u202f000", "3 000"], [1234.5, 12000, 3000]),
        (["1'234.5", "12’000"], [1234.5, 12000]),
        (["1,23,456.5", "7"], [123456.5, 7]),
        (["12.3%", "7 %", "0"], [0.123, 0.07, 0]),
        (["$5", "-$1,200.50", "($3)", "$ (4)", "6"], [5, -1200.5, -3, -4, 6]),
        (["40,95 €", "-3 €"], [40.95, -3]),
        (["12 kg", "3.5kg"], [12, 3.5]),
        (["−5", "–2.5", "(7)", "3-", "+1"], [-5, -2.5, -7, -3, 1]),
        (["１２．５", "3"], [12.5, 3]),
        (["1,5E-3", "2,0e+2"], [0.0015, 200]),
        (["1", "NA", "n/a", ".", "-", "#N/A", "None", "NaN", "?", "2"], [1, *[NAN] * 8, 2]),
        (["1", "Inf", "-inf"], [1, np.inf, -np.inf]),
        (["0.30000000000000004", "5e-324"], [0.1 + 0.2, 5e-324]),
        (["9007199254740993", "9007199254740992"], [2**53 + 1, 2**53]),
    ],
)
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_numbers(cells, want, separator):
    np.testing.assert_array_equal(column(cells, separator).frame.x.to_numpy(), want)


@pytest.mark.parametrize(
    "stray",
    ["<5", "about 3", "#DIV/0!", "n.d.", "10²", "1-2", "5%", "500 g", "1,5", "1.2.3", "=1+1"],
)
def test_stray_text_is_a_problem_of_its_column_alone(stray):
    cells = ["1.5", "2.5", stray, "4.5"]
    table = column(cells)
    assert table.frame.x.tolist() == cells
    assert describe_column(table.frame, "x").kind == "number"
    assert f'"x" holds numbers, but row 4 has "{stray}"' in problem(table)
    assert describe_column(table.frame, "n").problem is None
    settled = column(cells, stray_as_missing=["x"])
    np.testing.assert_array_equal(settled.frame.x, [1.5, 2.5, NAN, 4.5])
    assert stray in settled.notes[-1]


@pytest.mark.parametrize("at", [0, 5])
def test_stray_text_in_the_first_or_last_row_is_no_header_or_footnote(at):
    lines = [f"{name},{'absent' if n == at else n + 0.5}" for n, name in enumerate("abcdef")]
    table = read_table("\n".join(["name,x", *lines]).encode())
    assert f'row {at + 2} has "absent"' in problem(table)


def test_mostly_censored_values_and_mixed_currencies_are_problems():
    assert '"<5"' in problem(column(["<5", "<5", "<5", "7.5", "9"]))
    assert '"ND"' in problem(column(["ND"] * 9 + ["1.5", "2", "3", "4", "5"]))
    assert '"£3"' in problem(column(["$1", "$2", "£3"]))


@pytest.mark.parametrize(
    ("cells", "separator", "point", "comma"),
    [
        (["1,234", "987"], "\t", [1234, 987], [1.234, 987]),
        (["1,234", "987"], ",", [1234, 987], [1.234, 987]),
        (["1.234", "987"], ";", [1.234, 987], [1234, 987]),
    ],
)
def test_a_number_that_reads_two_ways_waits_for_the_decimal_mark(cells, separator, point, comma):
    message = problem(column(cells, separator))
    assert f'"{cells[0]}" in row 2' in message
    assert "decimal mark" in message
    assert column(cells, separator, decimal=".").frame.x.tolist() == point
    assert column(cells, separator, decimal=",").frame.x.tolist() == comma


def test_other_columns_settle_the_decimal_mark():
    assert read_table(b"a;b\n1.234;0,5\n2.500;1,5\n").frame.a.tolist() == [1234, 2500]
    assert read_table(b"a;b\n1.234;0.5\n2.500;1.5\n").frame.a.tolist() == [1.234, 2.5]


def test_one_mistyped_comma_does_not_rescale_a_comma_separated_file():
    data = b'x,b\n1.234,1\n2.500,"1,5"\n3.125,2\n'
    assert "decimal mark" in problem(read_table(data))
    assert read_table(data + b"0.5,3\n").frame.x.tolist() == [1.234, 2.5, 3.125, 0.5]


def test_lists_of_answers_beside_decimal_points_are_not_taken_for_numbers():
    assert "decimal" in problem(read_table(b'a,x\n0.5,"1,2"\n1.5,"2,3"\n2.5,1\n'))


def test_none_stays_a_level_and_what_was_taken_as_missing_is_listed():
    table = column(["None", "Low", "NA", "High"])
    assert table.frame.x.fillna("gap").tolist() == ["None", "Low", "gap", "High"]
    assert table.notes == ('Taken as missing: "NA" (1 cell), in "x".',)
    assert column(["EU", "NA"], as_text=["x"]).frame.x.tolist() == ["EU", "NA"]


def test_levels_that_differ_in_case_or_padding_are_one():
    table = column(["Low", " low ", "LOW", "Low", "Genève", "Gene\u0300ve", "very  high"])
    assert table.frame.x.tolist() == ["Low"] * 4 + ["Genève"] * 2 + ["very high"]
    assert '"low" as "Low"' in table.notes[0]


def test_genotypes_keep_their_case():
    assert column(["AA", "Aa", "aa"]).frame.x.tolist() == ["AA", "Aa", "aa"]


def test_truth_values():
    assert column(["TRUE", "false", "True"]).frame.x.tolist() == [True, False, True]
    assert column(["TRUE", "", "FALSE"]).frame.x.isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%y"],
        *["%d %b %Y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"],
    ],
)
def test_dates(form):
    dates = pd.to_datetime(["2024-01-02", "2023-12-31", "1999-05-06"])
    assert column(dates.strftime(form)).frame.x.tolist() == dates.tolist()


def test_time_zones_are_put_on_one_clock():
    got = column(["2024-03-31 01:30+01:00", "2024-03-31 03:30+02:00"]).frame.x
    assert got[1] - got[0] == pd.Timedelta(hours=1)


def test_dates_that_read_two_ways_wait_for_their_order():
    cells = ["01/01/2024", "01/02/2024"]
    assert '"01/02/2024" in row 3' in problem(column(cells))
    assert column(cells, day_first=True).frame.x[1] == pd.Timestamp("2024-02-01")
    assert column(cells, day_first=False).frame.x[1] == pd.Timestamp("2024-01-02")


def test_an_impossible_date_is_named():
    assert 'row 4 has "2024-02-30"' in problem(column(["2024-01-01", "2024-01-02", "2024-02-30"]))


YEARS = [str(year) for year in range(1945, 2005, 4)]


def test_an_open_end_is_its_bound_and_a_note_names_the_column():
    table = column(["1939-", *YEARS, "2014+"])
    assert table.frame.x.tolist() == [1939, *map(int, YEARS), 2014]
    assert "1939 or less, 2014 or more" in table.notes[0] and '"x"' in table.notes[0]


def test_a_minus_at_the_end_needs_evidence_from_the_column():
    debits = column(["12.5-", "40", "7.25", "90-"])
    assert debits.frame.x.tolist() == [-12.5, 40, 7.25, -90]
    assert 'negative in "x"' in debits.notes[0]
    assert '"3-"' in problem(column(["3-", *(str(7 * n) for n in range(1, 15))]))
    assert '"1950+"' in problem(column(["1950+", *YEARS]))
    assert column(["50-", "55-", "60-"] * 3).frame.x.tolist() == ["50-", "55-", "60-"] * 3


def test_flags_are_dropped_and_a_colon_is_missing():
    table = column(["75.4 p", ":", "71.2", ": c", "68 bep", "70.1*", "69.5 (e)"])
    np.testing.assert_array_equal(table.frame.x, [75.4, NAN, 71.2, NAN, 68, 70.1, 69.5])
    assert column(["1 b", "1 c", "2 b", "2 c"]).frame.x.nunique() == 4


@pytest.mark.parametrize(
    ("cells", "want"),
    [
        (["0:26:09", "32:34:13", "59:10", "-0:00:01.5", "NA"], [1569, 117253, 3550, -1.5, NAN]),
        (["1 days 02:00:00", "0 days 00:00:30"], [93600, 30]),
        (["12:30", "7:45", "105:06"], [12.5, 7.75, 105.1]),
    ],
)
def test_times_are_numbers(cells, want):
    np.testing.assert_allclose(column(cells).frame.x, want)


def test_a_few_times_or_dilutions_stay_categories():
    assert describe_column(column(["1:10", "1:20", "1:40"] * 4).frame, "x").kind == "factor"


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_few_lists_of_ticks_are_categories(separator):
    cells = ["1", "1,2", "3", "2,3", "1,3", "2"] * 3
    table = column(cells, separator)
    assert (table.frame.x.tolist(), table.decimal) == (cells, ".")
    assert describe_column(table.frame, "x").kind == "factor"


@pytest.mark.parametrize(
    ("options", "mark"), [("1234", ","), (["Bus", "Car", "None", "Rail"], "; ")]
)
def test_many_lists_of_ticks_become_a_column_for_each_option(options, mark):
    ticked = np.arange(1, 16)[:, None] >> np.arange(4) & 1
    cells = [mark.join(np.array(list(options))[row == 1]) for row in ticked]
    frame = column([*cells, ""]).frame
    np.testing.assert_array_equal(
        frame[[f"x: {option}" for option in options]], [*ticked, [NAN] * 4]
    )
    assert column(cells, as_text=["x"]).frame.x.tolist() == cells


def test_half_points_with_a_decimal_comma_are_no_ticks():
    assert (
        column(["1", "1,5", "2", "2,5", "5"] * 4, ";").frame.x.tolist() == [1, 1.5, 2, 2.5, 5] * 4
    )


def test_a_label_in_the_first_of_its_rows_holds_for_them_all():
    labels = np.repeat(["Control", "Low", "High"], 4)
    lines = [f"{label if n % 4 == 0 else ''},{n * n},{n % 5}" for n, label in enumerate(labels)]
    data = "\n".join(["dose,a,b", *lines]).encode()
    assert read_table(data).frame.dose.tolist() == labels.tolist()
    assert read_table(data, as_text=["dose"]).frame.dose.count() == 3


@pytest.mark.parametrize(
    ("saved", "chosen"), [("mac_roman", "macintosh"), ("utf-16-be", "utf-16"), ("latin1", "L1")]
)
def test_an_encoding_goes_by_any_of_its_names(saved, chosen):
    text = "\ufeff" * saved.startswith("utf") + "Größe,y\n1,2\n3,5\n"
    assert list(read_table(text.encode(saved), encoding=chosen).frame) == ["Größe", "y"]


def test_a_name_that_is_garbled_points_to_the_encoding():
    data = "身高,体重\n1,2\n3,5\n".encode("gbk")
    with pytest.raises(InputError, match="choose the encoding"):
        check(read_table(data).frame, "体重")
