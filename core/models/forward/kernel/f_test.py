"""The partial F test's p value, as a logarithm that never underflows."""

import math

from .compiled import compiled


@compiled("f8, i8, i8")
def log_p_value(share: float, width: int, residual_df: int) -> float:
    """Log p of a term of `width` parameters that removes `share` of the residual sum of squares.

    p = I_x(a, b), the regularised incomplete beta function at x = 1 − share, a = df/2, b = width/2.
    With width 2 that is (1 − share)^(df/2).
    """
    if share <= 0.0:
        return 0.0
    share = min(share, 1.0 - 1e-16)
    a, b, x = residual_df / 2, width / 2, 1.0 - share
    front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    front += a * math.log1p(-share) + b * math.log(share)
    if share * (a + b + 2.0) < b + 4.0 and share < 0.5:
        # p is not small here, so the quick series for 1 − p loses nothing.
        total = term = 1.0
        n = 0.0
        while term > 1e-14 * total:
            term *= share * (a + b + n) / (b + 1.0 + n)
            total += term
            n += 1.0
        return math.log1p(-math.exp(front) * total / b)
    # The continued fraction (DLMF 8.17.22), evaluated forwards by Lentz's method.
    upper, lower = 1.0, 1.0 / (1.0 - (a + b) * x / (a + 1.0))
    fraction = lower
    for m in range(1, 10_000):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        before = fraction
        for coefficient in (even, odd):
            lower = 1.0 / (1.0 + coefficient * lower)
            upper = 1.0 + coefficient / upper
            fraction *= lower * upper
        if abs(fraction - before) < 1e-14 * fraction:
            break
    return front + math.log(fraction / a)
