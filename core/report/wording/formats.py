"""How numbers are written in sentences, tables and figures."""

import math

from ...diagnostics.robust import Estimate


def number(value: float, figures: int = 3) -> str:
    """A few significant figures, with thousands marked and no exponent unless extreme."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    power = int(f"{value:.{figures - 1}e}".partition("e")[2])  # after rounding: 9.996 is 10.0
    decimals = figures - 1 - power
    plain = f"{round(value, decimals):,.{max(decimals, 0)}f}"
    return (plain if -5 <= power < max(10, figures) else f"{value:.{figures - 1}e}").replace(
        "-", "−"
    )


def r_squared(value: float) -> str:
    decimals = 2 if value < 0.995 else 4
    return f"{round(value, decimals) + 0:.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    return "over 99%" if share > 0.995 else "under 1%" if share < 0.005 else f"{share:.0%}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.{3 if p < 0.1 else 2}f}"


def stated_p(p: float) -> str:
    return f"p {'= ' * (p >= 0.001)}{p_value(p)}"


def figures(estimate: Estimate) -> int:
    """Significant figures enough to tell the ends of its interval apart."""
    return min(max(3, 2 + int(math.log10(max(abs(estimate.t or 0), 1)))), 12)


def span(estimate: Estimate) -> str:
    return " to ".join(number(end, figures(estimate)) for end in estimate.interval or ())


def odds_ratio(log_odds: float, error: float | None = None) -> str:
    """With figures enough to tell it from 1 or, given its standard error, from its limits."""
    nearness = -math.log10(min(error or abs(log_odds) or 1, 0.1))
    ratio = math.exp(min(log_odds, 700))
    return f"{ratio:.{min(int(nearness) + 1, 8)}f}" if 0.1 <= ratio < 10 else number(ratio)


def odds_span(estimate: Estimate) -> str:
    return " to ".join(odds_ratio(end, estimate.standard_error) for end in estimate.interval or ())
