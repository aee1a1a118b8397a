"""The warning about predictors that are the response in another form."""

from collections.abc import Iterator, Sequence

from ...diagnostics.leaks import Leak
from ...notes import Note, Remedy, Weight
from ...phrases import counted, named, quoted
from ...sample.sample import Sample

_MOST_TOLD, _MOST_NAMED = 3, 12


def leak_columns(leaks: Sequence[Leak]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for leak in leaks for name in leak.columns))


def leak_note(sample: Sample, leaks: Sequence[Leak]) -> Iterator[Note]:
    """One for all of them, so that one click leaves none."""
    if not (columns := leak_columns(leaks)):
        return
    said = [_evidence(sample, leak) for leak in leaks[:_MOST_TOLD]]
    if rest := leak_columns(leaks[_MOST_TOLD:]):
        said.append(f"The same goes for {named(rest, _MOST_NAMED)}.")
    they, them = (quoted(columns[0]), "it") if len(columns) == 1 else ("they", "them")
    said.append(
        f"That may be a leak: the response in another form. Unless {they} will be known before "
        f"the response is, leave {them} out."
    )
    which = (
        quoted(columns[0], 30) if len(columns) == 1 else f"these {counted(len(columns), 'column')}"
    )
    changes = _without(sample, columns)
    remedies = (Remedy(f"Leave out {which}", changes),) if changes["predictors"] else ()
    yield Note("leak", " ".join(said), Weight.WARNING, columns, remedies)


def _evidence(sample: Sample, leak: Leak) -> str:
    response, names = quoted(sample.settings.response), named(leak.columns + leak.lags, _MOST_NAMED)
    return {
        "same order": f"{names} puts the rows in exactly the same order as {response}.",
        "reverse order": f"{names} puts the rows in exactly the reverse order of {response}.",
        "bands": f"The values of {names} are bands of {response}, with no overlap.",
        "banded": f"The values of {response} are bands of {names}, with no overlap.",
        "gaps": f"Whether {names} is empty depends on nothing but {response}.",
        "sum": f"{response} can be worked out from {names}, almost or quite exactly.",
        "logs": f"{response} can be worked out from {names}, as a product, ratio, power or log.",
        "follow-up": f"{names} seems to be the follow-up time, which ends when {response} happens.",
        "exact fit": f"{response} is fitted exactly by {names}.",
    }[leak.form]


def _without(sample: Sample, columns: Sequence[str]) -> dict[str, object]:
    """Any setting that names a column would bring it back as a predictor."""
    settings, gone = sample.settings, set(columns)
    terms = [term for term in sample.terms if not gone.isdisjoint(term.sources)]
    names = gone | {name for term in terms for name in (term.name, *term.labels)}
    lags = sample.lags.names if sample.lags else set()
    changes: dict[str, object] = {
        "predictors": tuple(name for name in sample.variables if name not in gone | lags)
    }
    if names.intersection(settings.forced):
        changes["forced"] = tuple(name for name in settings.forced if name not in names)
    if any(gone.intersection(recipe[1:]) for recipe in settings.extra_terms):
        changes["extra_terms"] = tuple(r for r in settings.extra_terms if gone.isdisjoint(r[1:]))
    if settings.focus_term in names:
        changes["focus_term"] = None
    return changes
