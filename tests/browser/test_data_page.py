"""The Data page in a browser."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame(RNG.normal(10, 2, (50, 4)).round(2), columns=["x1", "x2", "x3", "y"])


@pytest.fixture
def upload(page, server, settle):
    def send(data, name="plots.csv"):
        page.goto(f"{server}/data")
        settle(page)
        data = data.encode() if isinstance(data, str) else data
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        page.locator(".st-key-upload input[type=file]").set_input_files(file)
        expect(page.get_by_role("spinbutton", name="Header row")).to_be_visible()
        settle(page)
        return page.get_by_test_id("stMain")

    return send


def test_stray_text_and_codes_are_settled_by_a_click_and_their_cost_is_counted(upload, page):
    frame = CLEAN.astype({"x2": object})
    frame.loc[3, "x2"], frame.loc[10:14, "x3"] = "broken", -999
    main = upload(frame.to_csv(index=False))
    expect(main).to_contain_text('row 5 has "broken"')
    page.get_by_role("button", name="Read such cells as missing").click()
    expect(main).to_contain_text('-999 in "x3" (5 cells)')
    expect(main).to_contain_text("6 rows with a gap in a predictor are kept")
    expect(main.get_by_text("x3 (5)")).to_be_visible()  # in the picture of the gaps
    main.get_by_text("Leave them out").click()
    expect(main).to_contain_text("6 of 50 rows are left out, so the verdict uses 44")
    page.get_by_role("button", name="Undo").click()
    expect(main).to_contain_text("1 of 50 rows is left out")
    page.get_by_role("button", name="Name a code").click()
    page.get_by_role("spinbutton", name="The code").fill("-999")
    page.get_by_role("button", name="Make it missing").click()
    expect(main).to_contain_text("6 of 50 rows are left out")


def test_the_controls_outlast_a_failed_read(upload, page):
    main = upload("a,b,c\n1,2,3\n4,5\n7,8,9\n2,4,1\n5,3,2\n8,1,1\n")
    expect(main).to_contain_text("Row 3 has 2 of the table's 3 values")
    page.get_by_text("Read short rows as missing their last values", exact=True).click()
    expect(main).to_contain_text("6 rows, 3 columns")


def test_sheet_and_header_row_can_be_changed(upload, page):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        CLEAN[:8].to_excel(book, sheet_name="Pilot", index=False)
        CLEAN.to_excel(book, sheet_name="Main", index=False, startrow=2)
    main = upload(file.getvalue(), "plots.xlsx")
    expect(main).to_contain_text("50 rows, 4 columns")
    header = page.get_by_role("spinbutton", name="Header row")
    header.fill("99")
    header.press("Enter")
    expect(main).to_contain_text("Row 99 is past the end")
    page.get_by_role("combobox", name="Sheet").click()
    page.get_by_role("option", name="Pilot").click()
    expect(main).to_contain_text("8 rows, 4 columns")


def test_a_role_is_changed_in_the_table(upload, page):
    frame = CLEAN.copy()
    frame.loc[:9, "x1"] = np.nan
    main = upload(frame.to_csv(index=False))
    expect(main).to_contain_text("10 rows with a gap in a predictor are kept")
    editor = main.locator(".dvn-scroller:visible").nth(1)  # under the preview
    editor.click(position={"x": 20, "y": 52})  # the first column's name
    page.wait_for_timeout(300)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key, delay=200)
    page.get_by_role("option", name="Not used").click()
    expect(main).not_to_contain_text("with a gap in a predictor are kept")
    expect(page.get_by_test_id("stSidebar")).not_to_contain_text("x1")


def test_names_stay_text(upload):
    name = "![x](http://example.invalid/a) <b>x</b> a*b*c"
    frame = CLEAN.assign(**{name: [-999, *range(60, 109)], "ID": range(50)})
    main = upload(frame.to_csv(index=False))
    expect(main).to_contain_text(f'-999 in "{name}"')
    expect(main).to_contain_text('"ID" (it looks like an ID)')
    assert main.locator("img").count() == 0
