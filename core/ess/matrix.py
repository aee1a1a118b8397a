"""The exact effective size, from the covariance matrix of the observations."""

import math
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..limits import MAX_BYTES
from ..sample.weights import read_numbers
from ..tables import read_table
from .evidence import MatrixEvidence
from .result import EffectiveSize

MAX_MATRIX_SIDE = 3_000
_ROUNDING = 1e-6  # of a correlation, as left by saving a valid matrix to a file


def matrix_size(matrix: pd.DataFrame | ArrayLike) -> EffectiveSize:
    """n_eff = σ²n²/ΣᵢⱼCovᵢⱼ, with σ² the mean of the diagonal.

    One row and column per observation. A first column of labels is skipped, and one triangle
    may be left empty. The identity gives n; a matrix of ones gives 1.
    """
    covariance = _numbers(matrix)
    covariance = np.where(np.isnan(covariance), covariance.T, covariance)
    correlations = _valid_correlations(covariance)
    n = len(covariance)
    variances = np.diag(covariance)
    variance = float(variances.mean())
    total = float((covariance / variance).sum())
    cancels = total <= _ROUNDING * n
    notes = []
    if isinstance(matrix, pd.DataFrame) and _has_names(matrix):
        notes.append(
            "Each name is taken for one row of a sample. A matrix of correlations between "
            "variables says nothing about what the rows are worth."
        )
    if cancels:
        notes.append("The correlations cancel exactly, so the mean has no error at all.")
    elif total < n * (1 - _ROUNDING):
        notes.append("Negative correlations make errors cancel, so the figure is above n.")
    if not np.allclose(variances / variance, 1):
        notes.append("The variances differ; the comparison is with rows of the average variance.")
    return EffectiveSize(
        n=n,
        ess=None if cancels else n**2 / total,
        structure="matrix",
        method="Exact, from the covariance matrix",
        notes=tuple(notes),
        naive_se=math.sqrt(variance / n),
        standard_error=None if cancels else math.sqrt(variance * total) / n,
        in_standard_deviations=bool(np.allclose(variances, 1)),
        evidence=MatrixEvidence(correlations),
    )


def read_matrix(
    source: str | bytes,
    sheet: str | None = None,
    decimal: str | None = None,
    name: str | None = None,
) -> pd.DataFrame:
    """A matrix from a file. It may or may not have a row of names: squareness says which."""

    def read(header_row: int | None) -> pd.DataFrame:
        try:
            return read_table(source, sheet, header_row, decimal, name=name).frame
        except InputError as error:
            raise InputError(f"The matrix needs a cell for every pair of rows. {error}") from error

    if (triangle := _ragged_triangle(source)) is not None:
        return triangle
    frame = read(None)
    if _is_square(frame):
        return frame
    unnamed = read(0)
    if _is_square(unnamed):
        return unnamed
    return read(1) if _counts_up(unnamed.iloc[0].dropna()) else frame


def _ragged_triangle(source: str | bytes) -> pd.DataFrame | None:
    """A lower triangle as it is printed: one number on the first line, two on the next…"""
    with suppress(OSError, ValueError):
        if isinstance(source, str) and Path(source).stat().st_size > MAX_BYTES:
            return None
        data = source if isinstance(source, bytes) else Path(source).read_bytes()
        lines = data.decode("utf-8-sig").strip().splitlines()
        for separator in (None, ";", ","):
            if lines and all(len(line.split(separator)) == n for n, line in enumerate(lines, 1)):
                triangle = np.full((len(lines), len(lines)), np.nan)
                cells = [_decimal(cell) for line in lines for cell in line.split(separator)]
                triangle[np.tril_indices(len(lines))] = cells
                return pd.DataFrame(triangle)
    return None


def _decimal(cell: str) -> float:
    return float(cell.rstrip(",;").replace(",", "."))


def _has_names(frame: pd.DataFrame) -> bool:
    """Whether the columns have names of their own, rather than numbers such as 1, V1 or row 1."""
    return len({str(name).rstrip("0123456789") for name in _without_labels(frame).columns}) > 1


def _numbers(matrix: pd.DataFrame | ArrayLike) -> Floats:
    if isinstance(matrix, pd.DataFrame):
        matrix = _without_labels(matrix)
        _check_shape(matrix.shape)
        if all(dtype.kind in "fiu" for dtype in matrix.dtypes):
            return matrix.to_numpy(dtype=float, na_value=np.nan)
        return np.column_stack([read_numbers(matrix, name) for name in matrix.columns])
    try:
        numbers = np.asarray(matrix, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("The matrix must hold numbers only, in rows of equal length.") from error
    _check_shape(numbers.shape)
    return numbers


def _without_labels(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.shape[1] != len(frame) + 1:
        return frame
    first = frame.iloc[:, 0]
    is_text = pd.to_numeric(first, errors="coerce").isna().all()
    return frame.iloc[:, 1:] if is_text or _counts_up(first) else frame


def _is_square(frame: pd.DataFrame) -> bool:
    return _without_labels(frame).shape[1] == len(frame)


def _counts_up(cells: "pd.Series[float]") -> bool:
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    return len(numbers) > 1 and bool((np.diff(numbers) == 1).all())


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1] or not shape[0]:
        raise InputError(
            "The matrix must be square, with one row and one column per observation, but it is "
            f"{' by '.join(f'{side:,}' for side in shape) or 'one number'}."
        )
    if shape[0] > MAX_MATRIX_SIDE:
        raise InputError(f"The matrix has {shape[0]:,} rows; the limit is {MAX_MATRIX_SIDE:,}.")


def _valid_correlations(covariance: Floats) -> Floats:
    def refuse_any(faulty: np.ndarray, reason: str) -> None:
        if faulty.any():
            i, j = np.unravel_index(faulty.argmax(), faulty.shape)
            cell = reason.format(value=covariance[i, j], mirror=covariance[j, i])
            raise InputError(f"The matrix is not valid: its row {i + 1}, column {j + 1} {cell}.")

    n = len(covariance)
    refuse_any(~np.isfinite(covariance), "is empty or infinite")
    refuse_any(np.diag(np.diag(covariance) <= 0), "is {value:g}, but a variance must be above 0")
    sds = np.sqrt(np.diag(covariance))
    correlations = covariance / sds / sds[:, None]
    refuse_any(
        np.abs(correlations - correlations.T) > _ROUNDING,
        "is {value:g} and its mirror image is {mirror:g}, but the matrix must be symmetric",
    )
    refuse_any(
        np.abs(correlations) > 1 + _ROUNDING, "is {value:g}, which is a correlation beyond ±1"
    )
    try:
        np.linalg.cholesky(correlations + _ROUNDING * math.sqrt(n) * np.eye(n))
    except np.linalg.LinAlgError:
        raise InputError(
            "The matrix is not valid: its correlations contradict each other, so some combination "
            "of the rows would have a negative variance (it is not positive semi-definite). If "
            "you rounded it, give more decimals."
        ) from None
    return np.asarray(correlations)
