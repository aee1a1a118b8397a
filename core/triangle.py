"""The triangular factor of a design: all that least squares needs of the rows."""

from contextlib import suppress

import numpy as np

from .arrays import Floats

# Cholesky is several times quicker than QR, and keeps 11 digits while every column has this much
# of its sum of squares to itself.
_OWN_PART = 1e-4
_SLOW_QR = 1e8  # rows × columns²
_FAINT = 0.1  # of a column's sum of squares: what keeps less is not found by subtraction
_NOTHING = 1e-26  # of a sum of squares


def triangular(columns: Floats, products: Floats | None = None) -> Floats:
    """An upper triangle R with RᵀR = columnsᵀcolumns, which are the `products`."""
    rows, width = columns.shape
    if rows > width:
        products = columns.T @ columns if products is None else products
        if (factor := _cholesky(products)) is not None:
            return factor
        if (factor := _around_constants(columns, products)) is not None:
            return factor
        if rows > 2 * width and rows * width**2 > _SLOW_QR:
            columns = _condensed(columns, products)
    return np.ascontiguousarray(np.linalg.qr(columns, mode="r"), np.float64)


def products_without(whole: Floats, left_out: Floats, kept: Floats) -> Floats:
    """Those of the `kept` rows, from those of all the rows."""
    products = whole - left_out.T @ left_out
    if len(faint := np.flatnonzero(products.diagonal() < _FAINT * whole.diagonal())):
        products[faint] = kept.take(faint, axis=1).T @ kept
        products[:, faint] = products[faint].T
    return products


def _cholesky(products: Floats) -> Floats | None:
    with suppress(np.linalg.LinAlgError):
        factor = np.linalg.cholesky(products, upper=True)
        if (factor.diagonal() ** 2 / products.diagonal()).min() > _OWN_PART:
            return np.ascontiguousarray(factor, np.float64)
    return None


def _around_constants(columns: Floats, products: Floats) -> Floats | None:
    """Where Cholesky fails only for multiples of the first column: levels that these rows lack."""
    squares, shares = products.diagonal(), products[0] / (products[0, 0] or 1.0)
    flat = np.flatnonzero(products[0] * shares >= (1 - _OWN_PART) * squares)[1:]
    left = columns.take(flat, axis=1) - columns[:, :1] * shares[flat]
    if not len(flat) or (np.vecdot(left.T, left.T) > _NOTHING * squares[flat]).any():
        return None
    products = products.copy()
    products[flat], products[:, flat], products[flat, flat] = 0.0, 0.0, 1.0
    if (factor := _cholesky(products)) is not None:
        factor[flat, flat], factor[0, flat] = 0.0, factor[0, 0] * shares[flat]
    return factor


def _condensed(columns: Floats, products: Floats) -> Floats:
    """A square with the same products: by Cholesky but for the few columns that it cannot resolve.

    What the sound columns leave of those is worked out from the rows themselves.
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
