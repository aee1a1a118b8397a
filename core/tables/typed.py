"""The columns of formats that store their own names and types."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..phrases import listed, quoted
from .convert import Converter
from .numbers import Convention, read_numbers
from .spellings import as_mask, without
from .table import Contents, Options, ReadError
from .words import unique_names


def typed_contents(
    table: pa.Table, labels: dict[str, dict[float, str]], options: Options
) -> Contents:
    if not table.num_rows:
        raise ReadError("The file has no rows of data.")
    contents = Contents(np.arange(1, table.num_rows + 1))
    converter = Converter(contents, options)
    convention = Convention(options.decimal, chosen=bool(options.decimal))
    names = unique_names(table.column_names, contents.notes)
    skipped = []
    for name, own_name, column in zip(names, table.column_names, table.columns, strict=True):
        cells = column.combine_chunks()
        kind = cells.type
        try:
            if own_name.startswith("__index_level_") and pa.types.is_integer(kind):
                continue  # pandas' row numbers
            if pa.types.is_dictionary(kind):
                levels = _trimmed(cells.dictionary).take(cells.indices)
                contents.columns[name] = pd.Categorical(levels.to_pandas())
            elif (values := _values(cells)) is not None:
                contents.columns[name] = values
            else:
                cells = _trimmed(cells)
                converter.add(name, cells, read_numbers(cells, convention))
        except pa.ArrowException:
            skipped.append(quoted(name))
        if labels.get(own_name):
            contents.labels[name] = labels[own_name]
    if not contents.columns:
        raise ReadError("The file has no column of numbers, dates or text.")
    if skipped:
        contents.notes.append(f"Left out as neither numbers, dates nor text: {listed(skipped)}.")
    contents.notes += converter.notes()
    return contents


def _values(cells: pa.Array) -> Any:
    """Numbers, truth values and dates in pandas' ordinary types; None for anything else."""
    kind, types = cells.type, pa.types
    if types.is_integer(kind) and not cells.null_count:
        return cells.to_numpy() if kind == pa.uint64() else cells.to_numpy().astype(np.int64)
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
