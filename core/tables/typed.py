"""The columns of formats that store their own names and types."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..phrases import counted, listed, named, quoted
from .convert import Converter
from .declared import Declared, as_category, as_dates, no_answers
from .numbers import Convention, read_numbers
from .origin import Labels
from .spellings import as_mask, without
from .table import Contents, Options, ReadError
from .words import unique_names


def typed_contents(
    table: pa.Table, declared: Declared, file_format: str, options: Options
) -> Contents:
    if not table.num_rows and table.num_columns:
        raise ReadError("The file has no rows of data.")
    contents = Contents(np.arange(1, table.num_rows + 1))
    converter = Converter(contents, options)
    convention = Convention(options.decimal, chosen=bool(options.decimal))
    names = unique_names(table.column_names, contents.notes)
    skipped = list(declared.skipped)
    for name, own_name, column in zip(names, table.column_names, table.columns, strict=True):
        cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        kind, labels = cells.type, declared.labels.get(own_name, {})
        nominal = own_name in declared.nominal
        if own_name.startswith("__index_level_") and pa.types.is_integer(kind):
            continue  # pandas' row numbers
        try:
            if pa.types.is_dictionary(kind):
                levels = _trimmed(cells.dictionary).take(cells.indices)
                contents.columns[name] = pd.Categorical(levels.to_pandas())
            elif (values := _values(cells)) is None:
                cells = _trimmed(cells)
                if labels:
                    codes = _answered(name, cells.to_pandas(), labels, converter, options)
                    contents.columns[name] = pd.Categorical(codes)
                else:
                    converter.add(name, cells, read_numbers(cells, convention))
                    _text_codes_as_category(name, nominal, contents, converter)
            elif (
                dates := as_dates(values, file_format, declared.formats.get(own_name))
            ) is not None:
                if impossible := int((pd.isna(dates) & ~np.isnan(values)).sum()):
                    converter.note(
                        f"Taken as missing: {counted(impossible, 'impossible date')},", name
                    )
                contents.columns[name] = dates
            elif labels or nominal:
                values = _answered(name, pd.Series(values), labels, converter, options).to_numpy()
                contents.columns[name] = _coded(name, values, labels, nominal, converter)
            else:
                contents.columns[name] = values
        except pa.ArrowException:
            skipped.append(name)
        if labels:
            contents.labels[name] = labels
        if own_name == declared.weight:
            contents.weight = name
    if not contents.columns:
        raise ReadError("The file has no column of numbers, dates or text.")
    if skipped:
        contents.notes.append(f"Left out as neither numbers, dates nor text: {named(skipped)}.")
    if contents.weight:
        contents.notes.append(f"The file names {quoted(contents.weight)} as its weight.")
    if "filter_$" in contents.columns:
        off = counted(int((pd.Series(contents.columns["filter_$"]) != 1).sum()), "row")
        contents.notes.append(f'SPSS\'s filter, "filter_$", sets aside {off}. All rows were read.')
    contents.notes += converter.notes()
    return contents


def _answered(
    name: str, column: "pd.Series[Any]", labels: Labels, converter: Converter, options: Options
) -> "pd.Series[Any]":
    """With gaps for the codes that are labelled as no answer."""
    codes = [] if name in options.keep_codes else no_answers(labels)
    found = column.isin(codes)
    if not found.any():
        return column
    spelled = [
        f"{code if isinstance(code, str) else format(code, '.10g')} ({quoted(labels[code])})"
        for code in sorted(column[found].unique().tolist())
    ]
    converter.note(f"Taken as missing by their labels: {listed(spelled)},", name)
    return column.mask(found)


def _coded(name: str, values: Any, labels: Labels, nominal: bool, converter: Converter) -> Any:
    category = as_category(values.astype(float), labels, nominal)
    if category is None:
        if nominal:
            converter.note("Declared nominal, but read as numbers: the values", name)
        return values
    if not labels:
        converter.note("Numbers that are declared nominal were read as categories", name)
    return category


def _text_codes_as_category(
    name: str, nominal: bool, contents: Contents, converter: Converter
) -> None:
    """SPSS calls all text nominal, so only a few whole numbers are taken at its word."""
    values = contents.columns.get(name)
    if nominal and isinstance(values, np.ndarray) and values.dtype.kind in "if":
        contents.columns[name] = _coded(name, values, {}, True, converter)


def _values(cells: pa.Array) -> Any:
    """Numbers, truth values and dates in pandas' ordinary types; None for anything else."""
    kind, types = cells.type, pa.types
    if types.is_integer(kind) and not cells.null_count:
        return (
            cells.to_numpy()
            if kind == pa.uint64()
            else cells.to_numpy().astype(np.int64, copy=False)
        )
    if types.is_decimal(kind):  # through text, which rounds once
        cells = cells.cast(pa.string())
    elif types.is_boolean(kind):
        return pd.array(cells.to_pylist(), "boolean") if cells.null_count else as_mask(cells)
    elif types.is_date(kind) or types.is_timestamp(kind):
        return cells.cast(pa.timestamp("us"), safe=False).to_numpy(zero_copy_only=False)
    elif types.is_duration(kind):
        return cells.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s")
    elif not (types.is_integer(kind) or types.is_floating(kind) or types.is_null(kind)):
        return None
    return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _trimmed(cells: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    if pa.types.is_time(cells.type):
        text = pc.replace_substring_regex(text, r"\.0+$", "")
    return without(text, as_mask(pc.equal(text, "")))
