from collections import Counter

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client

from core import InputError, Simulation, check, simulate
from core.studies.methods import choices, compare_methods
from core.studies.verdict_map import NO_VERDICT, VerdictMap, map_verdicts
from core.teaching.marking import mark
from core.teaching.repeat import MAX_REPEATS, replicas


def test_more_repeats_extend_a_study_and_seeds_share_no_samples():
    few, many = replicas(Simulation(), 5), replicas(Simulation(), 50)
    assert many[:5] == few
    assert len(set(many) | set(replicas(Simulation(seed=1), 50))) == 100


@pytest.mark.parametrize("repeats", [0, MAX_REPEATS + 1])
def test_the_number_of_repeats_is_bounded(repeats):
    with pytest.raises(InputError, match="repeats"):
        compare_methods(Simulation(), repeats)


@pytest.mark.slow
def test_a_dask_cluster_gives_identical_numbers():
    recipe = Simulation(rows=30, candidates=8)

    def studies():
        verdicts = map_verdicts(recipe, 2, rows=[30, 200], noise=[0.5])
        return compare_methods(recipe, 24).table(), verdicts.counts

    table, counts = studies()
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=2, threads_per_worker=1, **local) as client:
        with joblib.parallel_config(backend="dask"):
            remote_table, remote_counts = studies()
        tasks_run = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(tasks_run.values()) > 0
    pd.testing.assert_frame_equal(remote_table, table, check_exact=True)
    assert remote_counts == counts


def test_progress_can_stop_a_study():
    seen = []

    def stop_early(stage, done):
        seen.append(done)
        if len(seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare_methods(Simulation(), 100, progress=stop_early)
    assert seen == [0.01, 0.02, 0.03]


def test_the_f_test_claims_the_residual_mean_square():
    marked, frame = mark(Simulation()), simulate(Simulation()).frame
    k, claimed = choices(marked)["f_test"]
    x = frame[[term.name for term in marked.curves.order[:k]]].assign(one=1.0)
    assert claimed == pytest.approx(np.linalg.lstsq(x, frame["y"])[1][0] / (len(x) - k - 1))


@pytest.mark.slow
def test_the_methods_rank_as_theory_says_with_few_rows():
    found = compare_methods(Simulation(), 200)
    outcomes = found.outcomes
    assert all((each.true >= outcomes["best"].true).all() for each in outcomes.values())
    assert outcomes["best"].true.min() > found.floor
    assert outcomes["press"].bias < outcomes["cross_validation"].bias < 0
    assert outcomes["split"].k1.std() > outcomes["cross_validation"].k1.std()
    assert found.regret("paper_subsample") > found.regret("press") > found.regret("subsample")


def test_the_map_holds_the_verdicts_of_check():
    recipe = Simulation(candidates=6)
    found = map_verdicts(recipe, 1, rows=[40, 1000], noise=[0.3, 0.7])
    seed = replicas(recipe, 1)[0].seed
    for (rows, noise), counts in found.counts.items():
        frame = simulate(Simulation(rows=rows, candidates=6, noise=noise, seed=seed)).frame
        assert counts == {check(frame, "y", independent=True).verdict: 1}
    assert found.typical(1000, 0.3) == "sufficient" != found.typical(40, 0.7)


def test_a_cell_that_cannot_be_checked_does_not_spoil_the_map():
    found = map_verdicts(Simulation(cluster_size=30), 1, rows=[20], noise=[0.7])
    assert found.typical(20, 0.7) == NO_VERDICT


def test_a_cell_is_summed_up_by_its_middle_verdict():
    counts = Counter({"sufficient": 2, "borderline": 1, "no signal": 2})
    assert VerdictMap((50,), (1.0,), {(50, 1.0): counts}).typical(50, 1.0) == "borderline"
