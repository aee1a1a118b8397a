"""The exact formulas, held to each other."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.linalg import toeplitz

from core import InputError
from core.ess import calculator as plan
from core.ess.matrix import matrix_size, read_matrix

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
AR1 = toeplitz(0.5 ** np.arange(4))


@quick
@given(st.integers(1, 60), st.floats(-0.99, 1, exclude_max=True))
def test_a_planned_series_equals_its_matrix(rows, rho):
    exact = matrix_size(toeplitz(rho ** np.arange(rows))).ess
    assert plan.series_design(rows, rho).ess == approx(exact, rel=1e-6)


@quick
@given(st.integers(1, 8), st.integers(1, 8), st.floats(0, 1))
def test_planned_clusters_equal_their_matrix(clusters, size, icc):
    matrix = np.kron(np.eye(clusters), icc + (1 - icc) * np.eye(size))
    assert plan.cluster_design(clusters, size, icc).ess == approx(matrix_size(matrix).ess)


@quick
@given(st.integers(1, 150), st.floats(-0.99, 0.95))
def test_rows_needed_is_the_fewest_that_reach_the_target(target, rho):
    rows = plan.series_rows_needed(target, rho).rows
    reaches = [plan.ar1_ess(n, rho) >= target - 1e-9 for n in range(1, rows + 1)]
    assert reaches.index(True) == rows - 1


@quick
@given(st.integers(1, 500), st.integers(1, 40), st.integers(0, 100))
def test_clusters_and_sizes_needed_are_the_fewest(target, count, percent):
    def reaches(clusters, size):
        return min(clusters, size) > 0 and plan.cluster_design(clusters, size, icc).ess > goal

    icc, goal = percent / 100, target - 1e-9
    clusters = plan.clusters_needed(target, count, icc).clusters
    assert reaches(clusters, count) and not reaches(clusters - 1, count)
    if size := plan.cluster_size_needed(target, count, icc).cluster_size:
        assert reaches(count, size) and not reaches(count, size - 1)
    else:
        assert not reaches(count, 10**7)


def test_ten_clusters_cannot_pass_fifty():
    needed = plan.cluster_size_needed(100, 10, 0.2)
    assert needed.to_dict()["rows"] is None
    assert "cannot pass 50" in str(needed)
    assert "more clusters are needed (at least 21), not more rows" in str(needed)


@pytest.mark.parametrize("text", ["1 2 3", "1,2,3", "1, 2, 3,", "1;2;3", "1\n2\r\n3\n", "1\t2 0 3"])
def test_pasted_weights(text):
    result = plan.weights_design(text)
    assert result.ess == approx(36 / 14)
    assert plan.rows_needed_like(result, 36).rows == 42


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        (plan.weights_design, ["1,5\n2,5"], "one weight or several"),
        (plan.weights_design, ["1 x"], 'row 2 holds "x"'),
        (plan.weights_design, [" "], "at least one"),
        (plan.series_design, [10, 1.0], "below 1"),
        (plan.series_design, [0, 0.5], "number of rows"),
        (plan.cluster_design, [5, 5, 1.2], "ICC"),
        (plan.clusters_needed, [np.nan, 5, 0.1], "target"),
    ],
)
def test_impossible_designs(call, arguments, message):
    with pytest.raises(InputError, match=message):
        call(*arguments)


def test_matrices_at_their_extremes():
    assert matrix_size(4 * np.eye(9)).ess == approx(9)
    assert matrix_size(4 * np.eye(9)).standard_error == approx(2 / 3)
    assert matrix_size(np.ones((9, 9))).ess == approx(1)
    assert matrix_size([[1, -1], [-1, 1]]).to_dict()["ess"] is None


@pytest.mark.parametrize(
    ("matrix", "reason"),
    [
        ([[1, 0, 0], [0, 1, 0]], "square.*2 by 3"),
        ([[1, 0.5], [0.4, 1]], "row 1, column 2.*symmetric"),
        ([[1, 0], [0, -1]], "row 2, column 2.*variance"),
        ([[1, 2], [2, 1]], "beyond ±1"),
        ([[1, np.nan], [np.nan, 1]], "empty"),
        ([[1, "a"], ["a", 1]], "numbers only"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], "positive semi-definite"),
    ],
)
def test_an_invalid_matrix_is_refused_with_the_reason(matrix, reason):
    with pytest.raises(InputError, match=reason):
        matrix_size(matrix)


@pytest.mark.parametrize("labels", [list("abcd"), [1, 2, 3, 4], [139, 150, 181, 155]])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("values", [AR1, np.where(np.tri(4), AR1, np.nan)], ids=["full", "lower"])
def test_a_matrix_file_with_or_without_labels(labels, header, index, values):
    text = pd.DataFrame(values, labels, labels).to_csv(header=header, index=index)
    assert matrix_size(read_matrix(text.encode())).ess == approx(plan.ar1_ess(4, 0.5))


@pytest.mark.parametrize(
    ("separator", "point"), [(" ", "."), (",", "."), (", ", "."), ("\t", ","), (";", ",")]
)
def test_a_lower_triangle_in_ragged_lines(separator, point, tmp_path):
    rows = ([f"{v:g}".replace(".", point) for v in row[:n]] for n, row in enumerate(AR1, 1))
    (file := tmp_path / "matrix.txt").write_text("\n".join(map(separator.join, rows)) + "\n")
    for source in (file.read_bytes(), str(file)):
        assert matrix_size(read_matrix(source)).ess == approx(plan.ar1_ess(4, 0.5))


def test_a_matrix_that_may_be_of_variables_is_questioned():
    assert "variables" in matrix_size(read_matrix(b"age,income\n1,.5\n.5,1")).notes[0]
    for plain in (b"1,.5\n.5,1", b"V1,V2\n1,.5\n.5,1"):
        assert not matrix_size(read_matrix(plain)).notes


@pytest.mark.parametrize("side", [2, 3, 30, 200])
@pytest.mark.parametrize(("separator", "encoding"), [(" ", "utf-16"), (",", "utf-8-sig")])
def test_a_ragged_triangle_of_any_size_is_read_as_any_other_file(side, separator, encoding):
    matrix = 4 * toeplitz(0.5 ** np.arange(side)).round(9)
    text = "\r\n".join(separator.join(f"{v:.9g}" for v in r[:n]) for n, r in enumerate(matrix, 1))
    assert matrix_size(read_matrix(text.encode(encoding))).ess == approx(plan.ar1_ess(side, 0.5))


@pytest.mark.parametrize("corner", ["", "id", "0"])
def test_labels_that_are_numbers(corner):
    labels = [139, 150, 155, 181]
    text = corner + pd.DataFrame(AR1, labels, labels).to_csv()
    assert matrix_size(read_matrix(text.encode())).ess == approx(plan.ar1_ess(4, 0.5))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (",a,b\na,1,0.5\nb,0.4,1", "row 1, column 2.*symmetric"),
        (",7,9\n7,1,0.5\n9,0.4,1", "row 1, column 2.*symmetric"),
        ("1,0.5\n0.5,1\n0.1,0.2", "3 by 2"),
        ("1,0.5\n0.5,x", '"x"'),
    ],
)
def test_a_file_with_an_invalid_matrix_gets_the_telling_refusal(text, reason):
    with pytest.raises(InputError, match=reason):
        matrix_size(read_matrix(text.encode()))
