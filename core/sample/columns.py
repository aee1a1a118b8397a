"""What each column holds, and whether it is a candidate unless the user says otherwise.

No guess depends on the order of the rows.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arrays import Floats
from ..limits import MAX_LEVELS
from ..phrases import quoted
from ..tables.convert import are_labels, stray_message
from ..tables.numbers import Convention, read_numbers
from ..tables.origin import declared_weight, file_row, origin, read_problem, value_labels
from ..tables.spellings import DATE, VALUE, matches
from .survey import is_survey_weight, may_be_survey_weight

Kind = Literal["number", "factor", "date", "text"]

_FEW_LEVELS = 10  # a code with no more is a treatment or a site rather than an ID
_ID = "it looks like an ID"
_DATES = "it holds dates"

# These are matched against a name's words, in lower case: "PatientID" is "patient id".
_ID_NAME = re.compile(
    r"(.* )?(id|uid|uuid|identifier|zip|zipcode|postcode|phone)( (no|nr|number|code))?|id .*"
    r"|(subject|subj|participant|patient|respondent|person|student|case|record|user)"
    r"( ?(id|no|nr|num|number|code))?|[ps]id"
)
_NUMBERING_NAME = re.compile(
    r"(.* )?(no|nr|row|rows? ?names?|index|idx|obs|observation|serial|seqn?|key|code)"
    r"|((row|sample|plot|line|item|entry|serial) )?(num|number)|sample|unnamed \d+|column 1|"
)
_MEASURE_NAME = re.compile(
    r"(.* )?([xyzt]|dose|dosage|time|(year|month|week|day|hour|minute|second)s?|age|period|trend"
    r"|quarter|temp|temperature|conc|concentration|depth|distance|length|height|weight|size|level"
    r"|speed|load|score|rank|count|amount|price|experience|jahr|zeit|dosis|année|año)( .*)?"
)
_NAME_NAME = re.compile(r"(.* )?(name|surname|e ?mail|address)")
_CATEGORY_NAME = re.compile(
    r"(.* )?(status|type|race|ethnicity|region|cause|species|religion|occupation|colou?r|brand"
    r"|category|marital)( code)?"
)
_MOST_CATEGORIES = 12
_REMARK_NAME = re.compile(r"(comment|remark|note)s?")
_DATE_NAME = re.compile(r"(.* )?(date|datum|fecha)( .*)?")
_RESPONSE_NAME = re.compile(r"y|response|outcome|target|dependent|dv")
_OUTCOME_NAME = re.compile(r"(.* )?(wage|salary|earnings|price|sales|yield|score|result|mpg)")
_CLASS_NAME = re.compile(r"type|class|label|diagnosis|disease|death|died|survived|churn|default")
_NO_RESPONSE_NAME = re.compile(r"year|time|t|w|group|cluster|fold|chain")
_HOW_TO_SETTLE = {
    "stray_as_missing": "--stray-as-missing on the command line, or stray_as_missing",
    "decimal": "--decimal on the command line, or decimal",
    "day_first": "--day-first or --no-day-first on the command line, or day_first",
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    left_out: str | None = None  # why it is no candidate by default: "it looks like an ID"
    problem: str | None = None  # raised as an InputError only when the column is used
    wants_rows: bool = False  # left out only for having too few rows to each category


def describe_column(
    frame: pd.DataFrame, name: str, cells: "pd.Series[Any] | None" = None
) -> Column:
    """`cells` spares taking the column from the frame, which costs more than describing it."""
    return _describe(frame, name, frame[name] if cells is None else cells)


def describe_columns(frame: pd.DataFrame) -> dict[str, Column]:
    return {str(name): _describe(frame, str(name), values) for name, values in frame.items()}


def guess_response(frame: pd.DataFrame) -> str:
    """The column named like a response or an outcome, or else the last one of measurements.

    A last column with two values is more often a sex or a treatment, so its name must tell.
    """

    def merit(column: Column) -> tuple[bool, ...]:
        words = name_words(column.name)
        is_response = bool(_RESPONSE_NAME.fullmatch(words))
        is_class = column.name == frame.columns[-1] and bool(_CLASS_NAME.fullmatch(words))
        is_yes_no = (is_response or is_class) and frame[column.name].nunique() == 2
        return (
            column.kind == "number" or is_yes_no,
            not column.left_out,
            is_response,
            not (_NO_RESPONSE_NAME.fullmatch(words) or may_be_survey_weight(column.name)),
            bool(_OUTCOME_NAME.fullmatch(words)),
            is_yes_no and is_class,
        )

    merits = {name: merit(column) for name, column in describe_columns(frame).items()}
    highest = max(merits.values())
    best = [name for name in reversed(merits) if merits[name] == highest]
    return next((name for name in best if frame[name].nunique() > 2), best[0])


def holds_codes(values: "pd.Series[Any]") -> bool:
    """Whether it is a category of numbers, as a labelled column of an SPSS or Stata file is."""
    dtype = values.dtype
    return isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf"


def _describe(frame: pd.DataFrame, name: str, values: "pd.Series[Any]") -> Column:
    dtype = values.dtype
    if name == "filter_$":
        return Column(name, "factor", "it is SPSS's filter")
    if name == declared_weight(frame):
        return Column(name, "number", "it is the file's weight")
    if dtype.kind in "iuf" and is_survey_weight(name):
        return Column(name, "number", "it is a survey's weight")
    if dtype.kind in "iuf":
        return _describe_numbers(frame, name, _floats(values))
    sparse = _too_empty(int(values.count()), len(values))
    if dtype.kind == "b":
        return Column(name, "factor", sparse)
    if dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype):
        return Column(name, "date", _DATES)
    if dtype.kind == "m":
        return Column(name, "number", sparse)
    if dtype.kind == "c":
        return Column(name, "text", "it holds neither plain numbers nor categories")
    if problem := read_problem(frame, name):
        is_id = _ID_NAME.fullmatch(name_words(name))
        left_out = _DATES if problem.kind == "date" else _ID if is_id else sparse
        how = _HOW_TO_SETTLE.get(problem.option or "")
        hint = f" The option for it is {how} in read_table." if how else ""
        return Column(name, problem.kind, left_out, problem.message + hint)

    cells = pa.array(values.astype("str"), pa.string(), from_pandas=True)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    levels = cells.unique().drop_null()
    source = origin(frame)
    coded = holds_codes(values) or bool(value_labels(frame, name))
    declared = isinstance(dtype, pd.CategoricalDtype) or (
        source is not None and name in source.options.get("as_text", ())
    )
    if not declared and matches(levels, VALUE).any():
        if column := _describe_spelled_numbers(frame, name, cells, sparse):
            return column
        if matches(levels, DATE).mean() > 0.5:
            return Column(name, "date", _DATES)
    return _describe_words(name, len(levels), len(cells) - cells.null_count, sparse, coded)


def _describe_numbers(frame: pd.DataFrame, name: str, values: Floats) -> Column:
    present = values[~np.isnan(values)]
    if sparse := _too_empty(len(present), len(values)):
        return Column(name, "number", sparse)
    if not present[0].is_integer() or not (present == np.floor(present)).all():
        return Column(name, "number")
    labels = value_labels(frame, name)
    if labels and np.isin(present, list(labels)).all():
        return _describe_words(name, len(np.unique(present)), len(present), None, labelled=True)
    words, low, high = name_words(name), present.min(), present.max()
    if _DATE_NAME.fullmatch(words) and (20_000 < low <= high < 70_000 or 1.8e7 < low < 2.2e7):
        return Column(name, "number", "it looks like dates written as numbers")
    if codes_categories(name, present):
        return Column(name, "factor")
    is_id, is_numbering = _ID_NAME.fullmatch(words), _NUMBERING_NAME.fullmatch(words)
    counts_rows = low in (0, 1) and high - low == len(present) - 1
    if not (is_id or is_numbering or counts_rows):
        return Column(name, "number")
    distinct = len(np.unique(present))
    if is_id:
        few = distinct <= min(_FEW_LEVELS, len(present) / 2)
        return Column(name, "factor") if few else Column(name, "number", _ID)
    if distinct < len(present):
        return Column(name, "number")
    # Small tables of measurements have no ties by chance, so the numbers must also be dense.
    dense = high - low < 3 * len(present)
    if (is_numbering and dense) or (counts_rows and not _is_measure(frame, name)):
        return Column(name, "number", "it looks like a row number")
    return Column(name, "number")


def codes_categories(name: str, values: Floats) -> bool:
    """Whether these are a few whole numbers under a name such as "race", and so have no order."""
    if not _CATEGORY_NAME.fullmatch(name_words(name)):
        return False
    codes = np.unique(values[~np.isnan(values)])
    return 2 < len(codes) <= min(_MOST_CATEGORIES, len(values) / 2) and not (codes % 1).any()


def _is_measure(frame: pd.DataFrame, name: str) -> bool:
    """Whether a column that runs from 1 to N does so by design, as a dose or a time does."""
    if name == "X" and frame.shape[1] > 3 and "Y" not in frame.columns:
        return False  # R's name for a file's row names
    return frame.shape[1] <= 2 or len(frame) < 8 or bool(_MEASURE_NAME.fullmatch(name_words(name)))


def _describe_spelled_numbers(
    frame: pd.DataFrame, name: str, cells: pa.Array, sparse: str | None
) -> Column | None:
    """A column of text that is mostly numbers, in a frame that `read_table` did not make."""
    numbers = read_numbers(cells, Convention("."))
    if not numbers.is_numeric or are_labels(cells, numbers):
        return None
    values = pd.to_numeric(cells.to_pandas(), errors="coerce").to_numpy(float, na_value=np.nan)
    stray = np.isnan(values) & matches(cells, r"\S")
    if not stray.any():
        return _describe_numbers(frame, name, values)
    first = int(stray.argmax())
    row = file_row(frame, first)
    problem = stray_message(name, "number", row, cells[first].as_py(), int(stray.sum()))
    if stray.sum() > (~np.isnan(values)).sum():
        problem = (
            f"Column {quoted(name)} holds numbers written as text, such as "
            f"{quoted(cells[first].as_py())} in row {row}. Convert it, or read the file with "
            "read_table."
        )
    return Column(name, "number", _ID if _ID_NAME.fullmatch(name_words(name)) else sparse, problem)


def _describe_words(
    name: str, levels: int, count: int, sparse: str | None, labelled: bool = False
) -> Column:
    words = name_words(name)
    is_id = _ID_NAME.fullmatch(words)
    is_remark, is_name = _REMARK_NAME.fullmatch(words), _NAME_NAME.fullmatch(words)
    if (levels > max(2, count / 2) and not (labelled and levels <= _FEW_LEVELS)) or (
        is_remark and levels > _FEW_LEVELS
    ):
        why = _ID if is_id else "it looks like names or free text"
        wants_rows = levels <= MAX_LEVELS and not (is_id or is_remark or is_name or sparse)
        return Column(name, "text", why, wants_rows=wants_rows)
    if levels > MAX_LEVELS:
        return Column(name, "text", f"it has {levels:,} categories, and the limit is {MAX_LEVELS}")
    if levels > _FEW_LEVELS and (is_id or is_name):
        return Column(name, "factor", _ID if is_id else "it looks like names")
    return Column(name, "factor", sparse)


def _too_empty(count: int, rows: int) -> str | None:
    if not count:
        return "it is empty"
    return "more than half of its cells are empty" if count < rows / 2 else None


def _floats(values: "pd.Series[Any]") -> Floats:
    if isinstance(values.dtype, np.dtype):
        return np.asarray(values.to_numpy(), float)
    return values.to_numpy(float, na_value=np.nan)


def name_words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
