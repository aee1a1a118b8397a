"""The fast path against a plain loop that fits every candidate in every training set."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from core import triangle
from core.models.forward import held_out, shortlist
from core.models.forward.held_out import held_out_residuals
from core.models.forward.kernel.f_test import log_p_value
from core.models.forward.path import select
from core.models.procedures import FORWARD
from core.sample.design import Design, Layout
from core.sample.splits import each_unit
from core.sample.units import Units
from core.validation.evaluate import cross_validate

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def independent_columns(x, kept, offered):
    for column in offered:
        trial = x[:, [*kept, column]]
        if np.linalg.matrix_rank(trial, tol=1e-8) == trial.shape[1]:
            kept = [*kept, column]
    return kept


def plain_selection(x, y, layout, max_terms):
    """The columns in use for each k."""

    def rss(columns):
        return np.sum((y - x[:, columns] @ np.linalg.lstsq(x[:, columns], y)[0]) ** 2)

    used = independent_columns(x, [], range(layout.starts[layout.forced]))
    entered, models = set(range(layout.forced)), [used]
    for _ in range(max_terms):
        best, before = None, rss(used)
        for term in range(len(layout.parents)):
            if term in entered or not set(layout.parents[term]) - {-1} <= entered:
                continue
            trial = independent_columns(x, used, range(*layout.starts[term : term + 2]))
            width, df = len(trial) - len(used), len(y) - len(trial)
            if width and df > 0:
                after = max(rss(trial), 1e-300)
                log_p = stats.f.logsf((before - after) / width / (after / df), width, df)
                if best is None or log_p < best[0] - 1e-9:
                    best = log_p, term, trial
        if best:
            entered.add(best[1])
            used = best[2]
        models.append(used)
    return models


def plain_residuals(design, units, max_terms):
    x, y = design.x, design.y
    residuals = np.empty((max_terms + 1, design.rows))
    for split in each_unit(units):
        train, test = split.train, split.test
        for k, used in enumerate(plain_selection(x[train], y[train], design.layout, max_terms)):
            fit = np.linalg.lstsq(x[train][:, used], y[train])[0]
            residuals[k, test] = y[test] - x[test][:, used] @ fit
    return residuals


@st.composite
def designs(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    rows, numeric = draw(st.integers(16, 30)), draw(st.integers(2, 4))
    blocks = [rng.normal(size=(rows, 1)) for _ in range(numeric)]
    for levels in draw(st.lists(st.integers(2, 4), max_size=2)):
        codes = rng.permutation(np.arange(rows) % levels)
        if draw(st.booleans()):  # a level of one row
            codes[0], levels = levels, levels + 1
        blocks.append(np.eye(levels)[codes][:, 1:])
    if draw(st.booleans()):
        blocks.append(2 * blocks[0] - blocks[1])  # collinear
    if draw(st.booleans()):
        blocks.append(blocks[-1].copy())
    if draw(st.booleans()):
        blocks.append(np.eye(rows)[:, [3]])  # leverage 1
    blocks = [blocks[i] for i in rng.permutation(len(blocks))]
    x = np.hstack(blocks)
    y = x @ rng.normal(size=x.shape[1]) * draw(st.sampled_from([0, 0.5])) + rng.normal(size=rows)
    widths = np.array([block.shape[1] for block in blocks])
    parents = np.full((len(blocks), 2), -1)
    if draw(st.booleans()) and widths[-1] == 1:
        parents[-1, 0] = len(blocks) - 1
    layout = Layout.of(widths, forced=draw(st.integers(0, 1)), parents=parents)
    weights = rng.lognormal(size=rows) if draw(st.booleans()) else None
    return Design.of(x, y, layout, weights)


def assert_same_as_refitting(design, units, max_terms):
    path = select(design.columns, design.layout, max_terms)
    fast = held_out_residuals(design.columns, path, units, max_terms)
    assert_allclose(fast, plain_residuals(design, units, max_terms), rtol=1e-7, atol=1e-9)


@seeded
@given(designs())
def test_leaving_out_rows(design):
    assert_same_as_refitting(design, Units.rows(design.rows), min(design.layout.candidates, 4))


@seeded
@given(designs(), st.sampled_from([4, 13, 15]))
def test_leaving_out_groups(design, groups):
    units = Units.groups(np.arange(design.rows) * groups // design.rows)
    assert_same_as_refitting(design, units, min(design.layout.candidates, 4))


def with_lone_levels(seed, rows=40):
    """Three factors in which most levels have a row or two, and flags that are set as seldom."""
    rng = np.random.default_rng(seed)
    blocks = [rng.normal(size=(rows, 1))]
    for _ in range(3):
        codes = np.unique(rng.zipf(1.8, rows) % 12, return_inverse=True)[1]
        codes = rng.permutation(codes.max() + 1)[codes]
        blocks.append(np.eye(codes.max() + 1)[codes][:, 1:])
    blocks += [np.isin(np.arange(rows), set_in)[:, None] * 1.0 for set_in in ([0], [0, 1], [5])]
    x, layout = np.hstack(blocks), Layout.of(np.array([b.shape[1] for b in blocks]), seed % 3)
    y = x @ rng.normal(size=x.shape[1]) + rng.normal(size=rows)
    return Design.of(x, y, layout, rng.lognormal(size=rows) if seed % 2 else None)


@pytest.mark.parametrize("groups", [40, 16])
@pytest.mark.parametrize("seed", range(6))
def test_a_level_that_a_fold_lacks_takes_no_refit(seed, groups, monkeypatch):
    monkeypatch.setattr(held_out, "_refit", pytest.fail)
    design = with_lone_levels(seed)
    units = Units.groups(np.arange(40) * groups // 40)
    assert_same_as_refitting(design, units, design.layout.candidates)


@seeded
@given(designs(), st.booleans())
def test_a_shortlist_changes_no_path(design, lean):
    steps = design.layout.candidates
    whole = select(design.columns, design.layout, steps)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortlist, "pays", lambda *_: True)
        path = select(design.columns, design.layout, steps, lean=lean)
    assert path.pivots.tolist() == whole.pivots.tolist()
    assert_allclose(path.coefficients(steps), whole.coefficients(steps), atol=1e-8)
    assert_allclose(path.rss, whole.rss)


@pytest.mark.parametrize("rows", [60, 900])
def test_a_shortlist_finds_the_terms_among_hundreds(rows, monkeypatch):
    design, units = random_design(rows, 700), Units.groups(np.arange(rows) * 20 // rows)
    assert shortlist.pays(design.layout, 12)
    path = select(design.columns, design.layout, 12)
    monkeypatch.setattr(shortlist, "pays", lambda *_: False)
    whole = select(design.columns, design.layout, 12)
    assert path.pivots.tolist() == whole.pivots.tolist()
    assert_allclose(path.factor.T @ path.factor, design.columns.T @ design.columns, atol=1e-9)
    assert_allclose(*(held_out_residuals(design.columns, p, units, 6) for p in (path, whole)))


def test_columns_that_cholesky_cannot_resolve_are_as_exact_as_by_qr(monkeypatch):
    columns = random_design(400, 30).columns
    columns[:, 3] = 0.25 * columns[:, 0]
    columns[:, 9] = columns[:, 4] - columns[:, 20]
    columns[:, 25] = columns[:, 6] + 1e-8 * columns[:, 25]
    monkeypatch.setattr(triangle, "_SLOW_QR", 0)
    factor = triangle.triangular(columns)
    assert_allclose(factor.T @ factor, columns.T @ columns, atol=1e-11)
    assert_allclose(*map(np.linalg.svdvals, (factor, columns)), rtol=1e-5, atol=1e-13)


@pytest.mark.parametrize("spread", [0, 1e-9, 1])
def test_most_of_the_rows_get_as_exact_a_triangle_by_subtraction_as_by_qr(spread):
    rng, kept = np.random.default_rng(0), np.arange(3000) % 5 > 0
    x = rng.normal(size=(3000, 40))
    x[:, [3, 17]] *= spread
    x[0, 3] = x[5, 17] = 1e4  # a lone level or a gross outlier, among the rows left out
    layout, weights = Layout.of(np.ones(40, np.int64)), rng.uniform(1, 3, 3000)
    part = Design.of(x, rng.normal(size=3000), layout, weights).take(kept)
    lengths = np.linalg.norm(part.columns, axis=0)
    factor, columns = part.condensed / lengths, part.columns / lengths
    assert not np.tril(factor, -1).any()
    assert_allclose(factor.T @ factor, columns.T @ columns, atol=1e-13)
    assert_allclose(*map(np.linalg.svdvals, (factor, columns)), rtol=1e-5, atol=1e-13)


def test_past_the_limit_of_work_folds_are_left_out(monkeypatch):
    design, units = random_design(200, 12), Units.rows(200)
    monkeypatch.setattr(held_out, "_CHUNK_WORK", 1e4)
    assert cross_validate(FORWARD, design, units, 5).parts == 200
    found = cross_validate(FORWARD, design, units, 5, most_work=4e4)
    assert found.parts == 12
    first = np.arange(200) % 12 == 0
    for k, used in enumerate(plain_selection(design.x[~first], design.y[~first], design.layout, 5)):
        fit = np.linalg.lstsq(design.x[~first][:, used], design.y[~first])[0]
        assert_allclose(found.residuals[k, first], (design.y - design.x[:, used] @ fit)[first])


def random_design(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns))
    return Design.of(x, x[:, 0] + rng.normal(size=rows), Layout.of(np.ones(columns, np.int64)))


def test_blocks_with_a_gap():
    design, units = random_design(60, 4), Units.blocks(60)
    residuals = cross_validate(FORWARD, design, units, 4).residuals
    assert_allclose(residuals, plain_residuals(design, units, 4), rtol=1e-7, atol=1e-9)


def test_more_candidates_than_rows():
    assert_same_as_refitting(random_design(10, 25), Units.rows(10), 6)


def test_chunks_in_threads_change_nothing(monkeypatch):
    design, units = random_design(300, 12), Units.rows(300)
    path = select(design.columns, design.layout, 12)
    whole = held_out_residuals(design.columns, path, units, 12)
    monkeypatch.setattr(held_out, "_CHUNK_ROWS", 7)
    assert_allclose(held_out_residuals(design.columns, path, units, 12), whole, atol=1e-12)


def test_an_outlier_that_dwarfs_its_column():
    design = random_design(25, 3)
    design.columns[4, 2] *= 1e6
    assert_same_as_refitting(design, Units.rows(25), 3)


@pytest.mark.parametrize("width", [1, 2, 3, 20, 199])
@pytest.mark.parametrize("df", [1, 2, 7, 100, 100_000])
def test_log_p_value_matches_scipy(width, df):
    for f in (1e-3, 0.5, 1, 2, 4, 7):
        share = f * width / (f * width + df)
        expected = stats.f.logsf(f, width, df)
        assert log_p_value(share, width, df) == pytest.approx(expected, rel=1e-7, abs=1e-9)


def test_log_p_value_does_not_underflow():
    assert log_p_value(0.9, 2, 100_000) == pytest.approx(50_000 * np.log(0.1))
