"""The fitted model as text: its equation, and one of its predictions."""

import math

from ...models.model import Model
from .formats import number


def equation(model: Model, space: str = " ") -> str:
    """`space` goes inside each term: a no-break space keeps it on one line."""
    settings = model.encoder.settings
    formulas = {
        label: formula
        for term in model.terms
        for label, formula in zip(term.labels, term.formulas, strict=True)
    }
    parts = [
        f"{'−' if value < 0 else '+'} {number(abs(value), model.figures)} × {formulas[label]}"
        for label, value in model.coefficients.items()
    ]
    response = settings.response
    if settings.log_response:
        response = f"ln({'1 + ' * settings.plus_one}{response})"
    if model.outcome:
        response = f"log odds of [{response} = {model.outcome.event}]"
    start = f"{'change in ' * settings.difference}{response}"
    start += f" = {number(model.intercept, model.figures)}"
    return " ".join(part.replace(" ", space) for part in [start, *parts])


def equation_key(model: Model) -> str:
    """What the equation's signs mean; empty where it has none."""
    settings, inputs = model.encoder.settings, model.encoder.inputs.values()
    logs = settings.log_response or any(term.function == "log" for term in model.terms)
    said = [
        "[a = b] is 1 where that is true, and otherwise 0." * any(i.kind.levels for i in inputs),
        "[a is missing] is 1 where it is, and a then takes its filled-in value."
        * any(term.function == "missing" for term in model.terms),
        "The chance is 1/(1 + e^(−log odds))." * bool(model.outcome),
        "ln is the natural logarithm." * logs,
        "A change is the value less the one before it." * settings.difference,
    ]
    return " ".join(filter(None, said))


def one_prediction(model: Model, prediction: float, low: float, high: float) -> str:
    """With figures enough to tell its 90% interval's ends apart."""
    if model.outcome:
        centre, first, last = (
            f"{number(100 * value, 2 + (value > 0.99))}%" for value in (prediction, low, high)
        )
        event = f"{model.encoder.settings.response} = {model.outcome.event}"
        return f"Chance of {event}: {centre} (90% interval {first} to {last})."
    spread = abs(prediction) / (high - low) if 0 < high - low < math.inf else 1.0
    figures = min(3 + int(math.log10(max(spread, 1))), 12)
    centre, first, last = (number(value, figures) for value in (prediction, low, high))
    return (
        f"Predicted {model.encoder.settings.response}: {centre} (90% interval {first} to {last})."
    )
