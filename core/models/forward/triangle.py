"""The triangular factor of a design: all that least squares needs of the rows."""

from contextlib import suppress

import numpy as np

from ...arrays import Floats

# Cholesky is several times quicker than QR, and keeps 11 digits while every column has this much
# of its sum of squares to itself.
_OWN_PART = 1e-4
_SLOW_QR = 1e8  # rows × columns²


def triangular(columns: Floats) -> Floats:
    """An upper triangle R with RᵀR = columnsᵀcolumns."""
    rows, width = columns.shape
    if rows > width:
        products = columns.T @ columns
        with suppress(np.linalg.LinAlgError):
            factor = np.linalg.cholesky(products, upper=True)
            if (factor.diagonal() ** 2 / products.diagonal()).min() > _OWN_PART:
                return np.ascontiguousarray(factor, np.float64)
        if rows > 2 * width and rows * width**2 > _SLOW_QR:
            columns = _condensed(columns, products)
    return np.ascontiguousarray(np.linalg.qr(columns, mode="r"), np.float64)


def _condensed(columns: Floats, products: Floats) -> Floats:
    """A square with the same products: by Cholesky but for the few columns that it cannot resolve.

    A level that a sub-sample lacks is enough to make one. What the sound columns leave of those
    is worked out from the rows themselves.
    """
    from scipy.linalg import cho_solve, lapack

    width, lengths = len(products), np.sqrt(products.diagonal())
    unit = np.where(lengths > 0, lengths, 1.0)
    upper, order, rank, _ = lapack.dpstrf(products / np.outer(unit, unit), tol=_OWN_PART)
    sound, weak = order[:rank] - 1, order[rank:] - 1
    if 4 * len(weak) > width:
        return columns
    head = np.triu(upper[:rank, :rank]) * lengths[sound]
    slopes, left = np.zeros((width, len(weak))), columns[:, weak]
    slopes[sound] = cho_solve((head, False), products[np.ix_(sound, weak)])
    left -= columns @ slopes
    refinement = np.zeros_like(slopes)  # wins back the digits that the products lost
    refinement[sound] = cho_solve((head, False), (left.T @ columns).T[sound])
    left -= columns @ refinement
    square = np.zeros((width, width))
    square[:rank, sound], square[:rank, weak] = head, head @ (slopes + refinement)[sound]
    square[rank:, weak] = np.linalg.qr(left, mode="r")
    return square
