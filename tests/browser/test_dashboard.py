"""The main job, end to end in a real browser."""

import json
import re
import sys

from playwright.sync_api import expect

from core import Simulation, check, read_table, simulate
from core.report.wording.formats import number

PHONE = {"width": 390, "height": 800}


def upload(page, name, data):
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    page.locator("[class*=st-key-upload] input[type=file]").set_input_files(file)


def selectbox(page, key):
    return page.locator(f"[class*=st-key-{key}-]").get_by_role("combobox")


def pick(page, key, option):
    box = selectbox(page, key)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def marker(page):
    return page.locator(".st-key-held_out_error .annotation-text")


def csv(**recipe):
    return simulate(Simulation(**recipe)).frame.to_csv(index=False).encode()


def test_hitters_from_upload_to_k1_and_s1(page, server, settle, go_to, shared):
    path = shared / "reference" / "hitters.csv"
    report = check(read_table(path).frame, "Salary")
    curve = report.curves.cross_validation
    page.goto(server)
    expect(marker(page)).to_contain_text("K1 = ")
    upload(page, path.name, path.read_bytes())
    expect(page.get_by_text("322 rows")).not_to_have_count(0)
    settle(page)
    pick(page, "response", "Salary")
    expect(marker(page)).to_have_text(f"K1 = {curve.k1}, S1 = {number(curve.s1)}")
    expect(page.locator(".st-key-answer")).to_contain_text(report.wording.need)

    go_to(page, "Curves")
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    expect(marker(page)).to_have_text(f"K1 = {curve.k1}, S1 = {number(curve.s1)}")
    settle(page)
    point = page.locator(".st-key-held_out_error .scatterlayer .point").nth(1)
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(f"adds {report.curves.order[0].name}")


def test_unusable_input_is_explained_and_the_settings_stay(page, server, settle):
    frame = simulate(Simulation(candidates=4)).frame.assign(w=1.0)
    page.goto(server)
    upload(page, "first.csv", frame.assign(w=[1.0] * 9 + [-1.0] * 41).to_csv(index=False).encode())
    expect(page.get_by_text("first.csv: 50 rows")).to_be_visible()
    settle(page)
    pick(page, "response", "x2")
    settle(page)
    page.get_by_text("Weights, groups and time").click()
    page.wait_for_function("document.querySelector('details[open]').getAnimations().length == 0")
    pick(page, "weights", "w")
    expect(page.get_by_test_id("stAlert")).to_contain_text(re.compile(r"row 11", re.IGNORECASE))

    upload(page, "mended.csv", frame.to_csv(index=False).encode())
    expect(page.get_by_text("mended.csv: 50 rows")).to_be_visible()
    settle(page)  # until then an earlier chart may still be in the page
    expect(marker(page)).to_be_visible()
    expect(page.get_by_text("Predicting x2")).to_be_visible()
    expect(selectbox(page, "response")).to_have_value("x2")
    expect(selectbox(page, "weights")).to_have_value("w")


def test_a_link_to_a_page_works_as_a_servers_first_request(page, start_server, settle):
    page.goto(start_server() + "/curves")
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    settle(page)
    expect(page.get_by_role("link", name="Verdict")).to_have_count(1)
    expect(selectbox(page, "response")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_phone_sees_the_upload_box_and_the_verdict_without_scrolling(new_page, server, settle):
    page = new_page(viewport=PHONE, color_scheme="dark")
    page.goto(server)
    settle(page)
    expect(page.locator(".st-key-upload")).to_be_in_viewport(ratio=1)
    expect(page.locator(".st-key-answer")).to_be_in_viewport(ratio=1)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= PHONE["width"]


def test_on_a_phone_nothing_stands_in_the_way(new_page, server, settle):
    page = new_page(viewport=PHONE, has_touch=True)
    page.goto(server)
    settle(page)
    tools = page.locator(".st-key-held_out_error .modebar-btn svg").first.bounding_box()
    assert tools["y"] + tools["height"] <= marker(page).bounding_box()["y"]
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("link", name="Lessons")).not_to_be_in_viewport()
    settle(page)
    page.get_by_role("button", name="Next lesson").click()
    expect(page.get_by_role("radio", name="2 Overfitting")).to_be_in_viewport()


def test_back_returns_to_the_lab_as_it_was(page, server, settle, go_to):
    page.goto(f"{server}/lab")
    page.get_by_role("button", name="Falls, then level").click()
    expect(page.get_by_text("Figure 5(b).")).to_be_visible()
    address = page.url
    go_to(page, "Verdict")
    expect(marker(page)).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Figure 5(b).")).to_be_visible()
    assert page.url == address


def test_visitors_see_only_their_own_data(new_page, server, settle, go_to):
    first, second = new_page(), new_page()
    first.goto(server)
    upload(first, "same.csv", csv(rows=61))
    expect(first.locator(".st-key-answer")).to_contain_text("61 rows")
    second.goto(server)
    expect(second.get_by_text("Wheat trial (simulated): 50 rows")).to_be_visible()
    upload(second, "same.csv", csv(rows=72))
    expect(second.locator(".st-key-answer")).to_contain_text("72 rows")
    go_to(first, "As in the paper")
    settle(first)
    expect(first.get_by_text("same.csv: 61 rows")).to_be_visible()


def test_column_names_stay_text(page, server, settle):
    names = [
        "![x](/a.png) www.b.example a@b.example",
        "<b>x</b> <a href='/a'>y</a> &amp;",
        "a*b*c $x$ :red[r] :smile: :material/home:",
        "123. a -> b >= c -- `d`",
    ]
    frame = simulate(Simulation(rows=200, candidates=4, true_terms=4)).frame
    page.goto(server)
    upload(page, "names.csv", frame.set_axis(["y", *names], axis=1).to_csv(index=False).encode())
    expect(page.get_by_text("names.csv: 200 rows")).to_be_visible()
    settle(page)
    pick(page, "response", "y")
    main = page.get_by_test_id("stMain")
    for name in names:
        expect(main.get_by_role("listitem").get_by_text(name, exact=True)).to_be_visible()
    expect(main.locator("a[href], img:not([src^='data:'])")).to_have_count(0)


def test_long_work_shows_progress_and_stops_when_a_setting_changes(page, start_server, tmp_path):
    """The check here never ends by itself."""
    stopped = tmp_path / "stopped"
    script = f"""
import pathlib, sys, time
from launcher.cli import main
import core
stages = sys.modules["core.check"]
assess = stages.assess
def endless(sample, curves, progress):
    try:
        while sample.rows == 50:
            progress("Working hard", 0.5)
            time.sleep(0.05)
    except BaseException:
        pathlib.Path({json.dumps(str(stopped))}).touch()
        raise
    return assess(sample, curves, progress)
stages.assess = endless
main()
"""
    page.goto(start_server(command=(sys.executable, "-c", script)))
    expect(page.get_by_text("Working hard")).to_be_in_viewport()
    expect(marker(page)).to_be_visible()
    upload(page, "other.csv", csv(rows=61))
    expect(page.locator(".st-key-answer")).to_contain_text("61 rows")
    expect(page.get_by_text("Working hard")).to_have_count(0)
    assert stopped.exists()


def test_the_installed_command_starts_the_dashboard(
    page, start_server, settle, installed, tmp_path
):
    """From a folder whose own app.py and Streamlit settings must not be picked up."""
    (tmp_path / "app.py").write_text("raise SystemExit")
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text('[client]\ntoolbarMode = "developer"')
    page.goto(start_server(command=[installed / "samplecheck"], cwd=tmp_path))
    expect(marker(page)).to_contain_text("K1 = ")
    expect(page.locator(".st-key-answer")).to_contain_text("50 rows")
    settle(page)
    expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
