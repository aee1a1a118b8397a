"""The exact effective size, from the covariance matrix of the observations."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..limits import MAX_ROWS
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
    """A matrix from a file, with or without labels. A lower triangle may be ragged lines.

    Labels can be numbers, so each place for the header is tried until a reading is symmetric.
    """
    readings, errors = [], []
    # With a last row given, the reader takes no row for a total or a footnote.
    for header_row, last_row in ((0, MAX_ROWS), (None, None), (1, MAX_ROWS)):
        try:
            frame = read_table(
                source, sheet, header_row, decimal, last_row=last_row, pad_rows=True, name=name
            ).frame
        except InputError as error:
            errors.append(error)
            continue
        if header_row != 1 or _are_labels(frame.columns[1:].to_series()):
            if _is_symmetric(frame):
                return frame
            readings.append(frame)
    if not readings:
        raise InputError(f"The matrix needs a cell for every pair of rows. {errors[0]}")
    # None is valid; the one that comes nearest gets the most telling refusal.
    return max(readings, key=lambda f: (_is_square(f), len(f.select_dtypes("number").columns)))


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
    return frame.iloc[:, 1:] if _are_labels(frame.iloc[:, 0]) else frame


def _are_labels(cells: "pd.Series[str]") -> bool:
    """Words, or whole numbers that all differ."""
    numbers = pd.to_numeric(cells, errors="coerce")
    return bool(numbers.isna().all() or (numbers.is_unique and (numbers % 1 == 0).all()))


def _is_square(frame: pd.DataFrame) -> bool:
    """A first cell that holds no variance is the corner between two sets of labels."""
    frame = _without_labels(frame)
    return frame.shape[1] == len(frame) and pd.to_numeric(frame.iloc[:1, 0], "coerce").sum() > 0


def _is_symmetric(frame: pd.DataFrame) -> bool:
    if not _is_square(frame) or any(t.kind not in "fiu" for t in _without_labels(frame).dtypes):
        return False
    cells = _numbers(frame)
    return not (np.abs(cells - cells.T) > _ROUNDING * np.nanmax(cells)).any()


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
