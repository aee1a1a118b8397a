"""The candidates with their correlations taken out, for sums over all of them at once."""

import numpy as np

from ..arrays import Floats

RIDGE = 1e-8  # keeps an inverse defined for redundant columns
_WIDEST = 500


def unit_length(columns: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    scaled: Floats = columns / np.where(lengths > 0, lengths, 1.0)
    return scaled


def whitening(columns: Floats) -> Floats | None:
    """W such that `columns @ W` is about orthonormal, for columns of unit length.

    None where the columns are too many for the rows to say how they are related: they are then
    best taken as they are.
    """
    rows, width = columns.shape
    if width > min(rows / 2, _WIDEST):
        return None
    products = columns.T @ columns + RIDGE * np.eye(width)
    return np.linalg.inv(np.linalg.cholesky(products, upper=True)).astype(np.float64)
