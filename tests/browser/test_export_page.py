"""What the Export page hands out is what its own lines give, and the report works offline."""

import io
import json
import shlex
from pathlib import Path

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

from core import Simulation, check, simulate
from launcher.cli import main

NAMES = ["-y", "![x](http://localhost/a)", "</script><img src=x>", "=1+1", "$a$ <b>b</b>"]


@pytest.fixture
def frame():
    sample = simulate(Simulation(rows=80, candidates=4, true_terms=4, noise=0.3)).frame
    return sample.set_axis(NAMES, axis="columns").iloc[:, ::-1]


def download(page, name):
    with page.expect_download() as event:
        page.get_by_role("button", name=name).first.click()
    return event.value.suggested_filename, Path(event.value.path()).read_bytes()


def assert_saved_on_white(save):
    name, svg = save("SVG")
    assert name == "held_out_error.svg"
    assert b"K1 = " in svg
    assert b"fill: rgb(31, 38, 48)" in svg  # dark lettering
    picture = Image.open(io.BytesIO(save("PNG")[1])).convert("RGBA")
    assert picture.width > 2000
    assert max(picture.getcolors(2**24))[1] == picture.getpixel((0, 0)) == (255, 255, 255, 255)


@pytest.mark.parametrize("source", ["example", "simulation", "upload", "paste"])
def test_the_command_on_the_page_gives_the_same_bytes(
    source, server, page, settle, frame, tmp_path, monkeypatch
):
    page.goto(f"{server}/export")
    command = page.locator("code", has_text="samplecheck check")
    expect(command).to_contain_text("--example wheat")
    if source == "simulation":
        page.get_by_test_id("stSidebar").get_by_text("Simulation", exact=True).click()
        expect(command).to_contain_text("--simulate")
    elif source == "upload":
        data = frame.to_csv(index=False, sep=";", decimal=",").encode()
        file = {"name": "-it's $a.csv", "mimeType": "text/csv", "buffer": data}
        page.locator("input[type=file]").set_input_files(file)
        expect(command).to_contain_text("$a.csv")
    elif source == "paste":
        page.get_by_role("button", name="Paste").click()
        page.locator("textarea").fill(frame.to_csv(index=False, sep="\t"))
        page.get_by_role("button", name="Use these cells").click()
        expect(command).to_contain_text("Pasted")
        page.keyboard.press("Escape")
    settle(page)

    monkeypatch.chdir(tmp_path)
    if source in ("upload", "paste"):
        name, data = download(page, "Save a copy")
        Path(name).write_bytes(data)
    assert main([*shlex.split(command.text_content())[1:], "--csv", "."]) == 0
    for button in ("Report (HTML)", "Curves (CSV)", "Coefficients (CSV)"):
        name, data = download(page, button)
        assert data == Path(name).read_bytes(), name
    headline = json.loads(download(page, "Everything (JSON)")[1])["headline"]
    expect(page.get_by_text(headline)).to_be_visible()
    book = openpyxl.load_workbook(io.BytesIO(download(page, "All tables")[1]))
    assert book["Summary"]["B2"].value == headline


def test_charts_are_saved_on_white_from_the_dark_theme(server, new_page, settle):
    page = new_page(color_scheme="dark")

    def by_camera(image_format):
        chart = page.locator(".js-plotly-plot").first
        chart.hover()
        chart.locator("[data-title^='Download plot']").click()
        return download(page, f"Save as {image_format}")

    page.goto(server)
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    settle(page)
    assert_saved_on_white(by_camera)
    page.goto(f"{server}/export")
    expect(page.locator(".js-plotly-plot .annotation")).to_be_visible()
    settle(page)
    assert_saved_on_white(lambda image_format: download(page, f"Save as {image_format}"))


def test_the_report_draws_saves_and_prints_offline(new_page, frame, tmp_path):
    check(frame, "-y").to_html(tmp_path / "report.html")
    page = new_page(offline=True, color_scheme="dark", viewport={"width": 390, "height": 800})
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(address := (tmp_path / "report.html").as_uri())

    expect(page.locator(".js-plotly-plot")).to_have_count(page.locator("figure").count())
    ticks = page.locator("[data-chart=selection_shares] .ytick").all_text_contents()
    assert set(ticks) == set(NAMES[1:])
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert_saved_on_white(lambda image_format: download(page, image_format))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("[data-chart] .main-svg").first.bounding_box()["width"] == 680
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [address]
    assert complaints == []
