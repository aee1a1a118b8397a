"""Finding the table among titles, notes and totals, in text and in workbooks."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core import InputError, read_table
from core.tables import ReadError
from core.tables.origin import file_row

HEAD = "site,x,y\n"
BODY = "a,1.5,10\nb,2.5,30\na,4,20\nb,8,50\n"
WANT = pd.DataFrame({"site": list("abab"), "x": [1.5, 2.5, 4, 8], "y": [10, 30, 20, 50]})


def read(text, **options):
    return read_table(text.encode(), **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Field trial, spring\n\n" + HEAD + BODY,
        "Field trial, spring, north\n" + HEAD + BODY,
        "Field trial,,\n,,\n" + HEAD + BODY,
        "Author,Ann\nPlots,4\nDate,2024-01-31\n\n" + HEAD + BODY,
        "# exported 2024\n# by a, b, c\n" + HEAD + BODY + "# end\n",
        "sep=,\n" + HEAD + BODY,
        ",Measured,\n" + HEAD + BODY,
        HEAD + ",(cm),(kg)\n" + BODY,
        HEAD + "Where?,How tall?,How heavy?\n" + BODY,
        HEAD + BODY[:18] + HEAD + BODY[18:],
        HEAD + BODY[:18] + "\n,,\n   \n" + BODY[18:],
        HEAD + BODY + "Total,16,110\n",
        HEAD + BODY + ",16,110\n",
        HEAD + BODY + "\nMean,4,27.5\nSD,2.86,17.08\nMax,8,50\n\nSource: Smith, 2020\n",
        HEAD + BODY[:18] + "Subtotal,4,40\n" + BODY[18:] + "Subtotal,12,70\nGrand total,16,110\n",
        HEAD + BODY + "* estimated,,\nMeasured in May\n",
        "".join(f",{line},,\n" for line in (HEAD + BODY).splitlines()),
        HEAD + BODY.replace("\n", ",\n"),
        "```csv\n" + HEAD + BODY + "```\n",
        '"","site","x","y"\n' + "".join(f'"{n}",{s}\n' for n, s in enumerate(BODY.split(), 1)),
        HEAD + "".join(f"row {n},{line}\n" for n, line in enumerate(BODY.split())),
        "  site    x   y\n  a     1.5  10\n  b     2.5  30\n  a       4  20\n  b       8  50\n",
        "# made by a script\n# site x y\n" + BODY.replace(",", " "),
        "| site | x | y |\n|---|---|---|\n"
        + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.split()),
    ],
)
def test_the_table_alone_is_read(text):
    pd.testing.assert_frame_equal(read(text).frame, WANT)


def test_titles_and_a_total_on_the_second_sheet():
    rows = [["Trial"], ["Spring 2024"], [], list(WANT), *WANT.to_numpy().tolist()]
    data = workbook(About=[["Read me"], ["Ask Ann"]], Plots=[*rows, ["Total", 16, 110]])
    table = read_table(data)
    pd.testing.assert_frame_equal(table.frame, WANT)
    assert (table.sheets, table.sheet, table.header_row) == (("About", "Plots"), "Plots", 4)
    assert file_row(table.frame, 0) == 5
    assert all(part in " ".join(table.notes) for part in ('"Plots"', "rows 1 to 2", "row 9"))
    assert read_table(data, sheet="About").frame.to_dict("list") == {"Read me": ["Ask Ann"]}
    assert read_table(data, sheet=1, header_row=5).frame.columns.tolist() == ["a", "1.5", "10"]
    assert len(read_table(data, last_row=9).frame) == 5


def test_a_failed_read_still_offers_the_sheets_and_the_top_rows():
    data = workbook(One=[["a", "b"], [1, 2]], Two=[])
    for options in ({"sheet": "Three"}, {"sheet": "Two"}, {"header_row": 2}):
        with pytest.raises(ReadError) as failure:
            read_table(data, **options)
        assert failure.value.sheets == ("One", "Two")
    assert failure.value.top == (("a", "b"), ("1", "2"))


def test_stored_numbers_are_never_reinterpreted():
    data = workbook(S=[["x", "y"], [1.234, "2,5"], ["3,5", 0.1 + 0.7], [7, "1.000"]])
    np.testing.assert_array_equal(
        read_table(data).frame, [[1.234, 2.5], [3.5, 0.1 + 0.7], [7, 1e3]]
    )


def test_jottings_beside_and_below_a_table_are_left_out():
    rows = [["x", "y"], *[[n, n * n] for n in range(3, 15)], [], [], [None, None, None, "check"]]
    rows[3] += [None, None, "odd?"]
    assert read_table(workbook(S=rows)).frame.shape == (12, 2)


def test_merged_header_cells_take_their_name_from_above():
    data = workbook(S=[["ID", "Score", None], [None, "pre", "post"], [7, 1, 2], [9, 4, 3]])
    assert read_table(data).frame.columns.tolist() == ["ID", "pre", "post"]


def test_rows_that_start_with_a_hash_are_kept():
    np.testing.assert_array_equal(
        read("x,y\n#N/A,1\n2,3\n#N/A,5\n").frame, [[np.nan, 1], [2, 3], [np.nan, 5]]
    )
    assert read("#,y\n1,5\n2,7\n").frame.columns.tolist() == ["#", "y"]
    assert len(read("tag,kind,y\n#1,a,5\n#2,b,7\nx3,a,9\n").frame) == 3


@pytest.mark.parametrize("last", ["Average,3,25", "Max,3,25", "c,NA,NA", "Total Oil,3,25", "c,3,"])
def test_last_rows_that_are_data_are_kept(last):
    assert len(read(HEAD + BODY + last).frame) == 5


def test_a_few_numbers_that_add_up_by_chance_are_kept():
    assert len(read("w\n1\n2\n3\n4\n10\n").frame) == 5


def test_very_long_addresses_do_not_stall_the_search_for_a_separator():
    assert read("link,y\n" + f"http://{'a.' * 10_000},1\n" * 4).frame.shape == (4, 2)


def test_total_as_a_level_is_kept():
    assert len(read("surgery,y\nTotal,3\nPartial,4\nPartial,9\nTotal,5\n").frame) == 4


def test_a_file_without_a_header_loses_no_row():
    table = read("1.5,2\n3.5,4\n5.5,7\n")
    assert (table.header_row, table.frame.shape) == (0, (3, 2))
    assert "No header" in table.notes[0]
    assert len(read("1,2,3\n2,2,1\n3,1,5\n").frame) == 3


@pytest.mark.parametrize(
    "names", [["site", "2019", "2020"], ["site", "1h", "24h"], ["0", "1", "2"], ["id", "x", "10"]]
)
def test_numbers_as_names(names):
    first = "a" if names[0] == "site" else "0.25"
    frame = read(",".join(names) + f"\n{first},1.5,7.5\n{first},2.5,3.5\n").frame
    assert frame.columns.tolist() == names


def test_a_table_of_words_with_row_numbers():
    frame = read('"","soil","use"\n"1","clay","hay"\n"2","sand","grazing"\n').frame
    assert frame.to_dict("list") == {"soil": ["clay", "sand"], "use": ["hay", "grazing"]}


def test_blank_and_repeated_names():
    frame = read("x,x,,x (2), y \n1,2,3,4,5\n6,7,8,9,0\n").frame
    assert frame.columns.tolist() == ["x", "x (3)", "column 3", "x (2)", "y"]


def test_names_that_look_like_markup_stay_text():
    names = ["![x](http://localhost/a)", "<b>x</b>", "a*b*c", "=1+1", "intercept"]
    for start in range(5):
        turned = names[start:] + names[:start]
        assert read(",".join(turned) + "\n1,2,3,4,5\n2,3,5,7,9\n").frame.columns.tolist() == turned


def test_an_unnamed_first_column_of_dates_or_years_is_kept():
    assert read(",y\n2024-01-01,1\n2024-01-02,5\n").frame.shape == (2, 2)
    assert read(",y\n1871,1\n1872,5\n").frame.shape == (2, 2)


def test_rows_of_the_wrong_length_are_refused_by_number():
    with pytest.raises(InputError, match="Row 3 has 4 values"):
        read(HEAD + BODY.replace("2.5", "2,5"))
    short = HEAD + BODY.replace(",30", "")
    with pytest.raises(InputError, match="Row 3 has 2 of the table's 3"):
        read(short)
    assert read(short, pad_rows=True).frame.y.isna().tolist() == [False, True, False, False]
    with pytest.raises(InputError, match="Row 3 has 2"):
        read("a   b   c\n1   2   3\n4       6\n7   8   9\n")


def test_a_remark_may_be_left_off():
    assert read("x,y,remark\n1,2\n3,4,wet\n5,7\n").frame.remark.count() == 1


def test_an_unclosed_quote_swallows_no_rows():
    with pytest.raises(InputError, match="Row 3 has a quotation mark"):
        read(HEAD + BODY.replace("b,2.5", '"b,2.5'))
    assert read('site,y\n"two\nlines",1\n5" pot,2\n').frame.site.tolist() == ["two lines", '5" pot']


def test_single_columns():
    assert read("body weight\n1.5\n2.5\n4\n7\n").frame.to_dict("list") == {
        "body weight": [1.5, 2.5, 4, 7]
    }
    commas = "x\n12,5\n14,25\n17,5\n"
    with pytest.raises(InputError, match="decimal comma"):
        read(commas)
    assert read(commas, decimal=",").frame.x.tolist() == [12.5, 14.25, 17.5]


def test_an_encoding_can_be_chosen():
    data = "город,y\nОмск,1\nТверь,2\n".encode("cp1251")
    assert "encoding" in read_table(data).notes[0]
    assert read_table(data, encoding="cp1251").frame["город"].tolist() == ["Омск", "Тверь"]
    with pytest.raises(InputError, match="encoding"):
        read_table(data, encoding="utf-8")


@pytest.mark.parametrize(
    "options", [{"decimal": ";"}, {"header_row": -1}, {"header_row": 99}, {"separator": "ab"}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError):
        read(HEAD + BODY, **options)


def test_a_long_file_follows_the_same_rules():
    values = np.random.default_rng(0).normal(size=(60_000, 4))
    body = pd.DataFrame(values, columns=list("abcd")).to_csv(index=False)
    for text in (body, "Title\n\n" + body + "Source: a survey\n"):
        np.testing.assert_array_equal(read(text).frame, values)
