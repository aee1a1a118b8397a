"""What the methods paragraph and the model's pages say about gaps."""

from collections.abc import Iterator, Sequence

from ...phrases import counted, named
from ...sample.gaps import gap_counts, rows_with_gaps
from ...sample.sample import Sample
from ...sample.terms import Term


def gap_methods(sample: Sample) -> Iterator[str]:
    variables = sample.variables
    if sample.lost_rows:
        zero = " or a weight of zero" * (sample.weights is not None)
        if sample.settings.gaps == "drop":
            yield f"Observations with a missing value{zero} were excluded."
        else:
            names = named(list(sample.lost_rows)).replace('" and "', '" or "')
            yield f"Observations with no value for {names}{zero} were excluded."
    if not (counts := gap_counts(variables.values())):
        return
    rows = int(rows_with_gaps(variables.values(), sample.rows).sum())
    share = sum(counts.values()) / (sample.rows * len(variables))
    yield (
        f"We kept {counted(rows, 'observation')} with missing predictor values "
        f"({f'{share:.1%}' if share >= 0.001 else 'under 0.1%'} of those values), and the error "
        "and sample size refer to data as incomplete as these."
    )
    if levels := [name for name in counts if variables[name].gaps_are_a_level]:
        yield f"In {named(levels, 10)}, missing was a category of its own."
    if len(levels) < len(counts):
        how = (
            "by linear prediction from the other predictors"
            if sample.filler.uses_other_predictors
            else "by the column's mean or most common category"
        )
        yield (
            f"{'Other missing' if levels else 'Missing'} values were imputed once, before "
            f"cross-validation, {how}, without using the response."
        )
    if marked := [term.sources[0] for term in sample.terms if term.function == "missing"]:
        yield f"An indicator of missingness was added for {named(marked, 10)}."


def filled_terms(sample: Sample, terms: Sequence[Term]) -> str:
    """For a table of these terms' coefficients."""
    sources = dict.fromkeys(name for term in terms for name in term.sources)
    filled = [v for name in sources if not (v := sample.variables[name]).gaps_are_a_level]
    if not (counts := gap_counts(filled)):
        return ""
    rows = counted(int(rows_with_gaps(filled, sample.rows).sum()), "row")
    return (
        f"Values of {named(list(counts))} were filled in for {rows}. The table takes them as "
        "measured, which suits prediction but can bias a coefficient and make it look too sure. "
        "To quote one effect, focus on its term: that uses no filled value."
    )
