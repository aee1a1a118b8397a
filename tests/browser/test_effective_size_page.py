"""The effective size page, as a visitor uses it."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def main(page, server, settle):
    page.goto(f"{server}/effective_size")
    settle(page)
    return page.get_by_test_id("stMain")


@pytest.fixture
def act(page, main, settle):
    class Visitor:
        def view(self, name):
            main.get_by_text(name, exact=True).click()
            settle(page)

        def choose(self, label, option):
            main.get_by_role("combobox", name=label).fill(option)
            page.get_by_role("option", name=option, exact=True).click()
            settle(page)

        def type(self, label, text):
            box = main.get_by_label(label, exact=True)
            box.fill(text)
            box.blur()
            settle(page)

        def upload(self, box, files):
            main.locator("input[type=file]").nth(box).set_input_files(files)

    return Visitor()


def test_it_opens_on_a_worked_example(main, act):
    expect(main).to_contain_text('independent ones for estimating the mean of "Test score"')
    expect(main).to_contain_text("Naive standard error")
    expect(main.locator(".js-plotly-plot")).to_have_count(1)
    act.view("Daily readings")
    expect(main).to_contain_text("Likely range")
    expect(main.locator(".js-plotly-plot")).to_have_count(2)


def test_an_uploaded_survey_whose_last_column_is_its_weights(main, act, shared):
    act.upload(0, shared / "reference" / "apiclus1.csv")
    expect(main.get_by_role("combobox", name="The mean of")).to_be_visible()
    act.choose("Weights", "pw")
    act.choose("The mean of", "api00")
    act.choose("Group", "dnum")
    expect(main).to_contain_text("183 rows are worth about 20 independent ones")
    expect(main).to_contain_text("23.8")


def test_several_cmdstan_files_outlast_a_change_of_view(main, act, shared):
    act.view("MCMC chains")
    expect(main).to_contain_text("4,000 draws are worth about")
    act.upload(1, sorted((shared / "formats").glob("logistic_output_*.csv")))
    expect(main).to_contain_text("400 draws are worth about")
    act.view("Calculator")
    act.view("MCMC chains")
    act.choose("Parameter", "beta.2")
    expect(main).to_contain_text('for estimating the mean of "beta.2"')


def test_a_matrix_is_measured_or_refused(main, act):
    act.view("Matrix")
    expect(main).to_contain_text("6 rows are worth about 2.1")
    act.type("Paste the matrix", "1 0.5\n0.4 1")
    expect(main).to_contain_text("must be symmetric")
    act.type("Paste the matrix", "1 0.5\n0.5 1")
    expect(main).to_contain_text("2 rows are worth about 1.3")


def test_the_calculator_says_when_more_rows_cannot_help(main, act):
    act.view("Calculator")
    act.type("Number of clusters", "10")
    act.type("ICC", "0.2")
    expect(main).to_contain_text("the effective size cannot pass 50")
    act.view("Weights")
    expect(main).to_contain_text("10 rows are worth about 4.6")
