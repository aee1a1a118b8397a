"""Parquet files.

Columns of fixed width can take no more room than their rows, and are read here. Text can unpack
to any size, so it is read in a process with capped memory. Do not ask pyarrow here about a single
column chunk, such as for its codec: in a damaged file that aborts the process.
"""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from .declared import Declared
from .native import read_parquet_columns
from .table import ReadError, check_size, check_unpacked


def read_parquet(data: bytes) -> tuple[pa.Table, Declared]:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        meta, schema = file.metadata, file.schema_arrow
        groups = [meta.row_group(at) for at in range(meta.num_row_groups)]
        rows = max(meta.num_rows, sum(abs(group.num_rows) for group in groups))
        check_size(rows, meta.num_columns)
        check_unpacked(sum(group.total_byte_size for group in groups))
        nested = [field.name for field in schema if pa.types.is_nested(field.type)]
        fixed = [field.name for field in schema if pa.types.is_primitive(field.type)]
        text = [name for name in schema.names if name not in {*nested, *fixed}]
        parts = [file.read(fixed, use_threads=False)]
        parts[0].validate(full=True)
        parts += [read_parquet_columns(data, text)] if text else []
        place = {name: at for at, name in enumerate(schema.names)}
        columns = [
            pair for part in parts for pair in zip(part.column_names, part.columns, strict=True)
        ]
        columns.sort(key=lambda pair: place[pair[0]])
        columns[:0] = _named_ranges(schema, parts[-1].num_rows)
        table = pa.table([cells for _, cells in columns], names=[name for name, _ in columns])
    except ReadError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise ReadError(
            "The parquet file is damaged, or is of a kind that cannot be read. Save the table "
            "again, or as CSV."
        ) from error
    return table, Declared(skipped=tuple(nested))


def _named_ranges(schema: pa.Schema, rows: int) -> list[tuple[str, pa.Array]]:
    """pandas stores an evenly spaced index, such as one of years, as its start and step alone."""
    try:
        indexes = json.loads(schema.metadata[b"pandas"])["index_columns"]
        return [
            (str(index["name"]), pa.array(index["start"] + index["step"] * np.arange(rows)))
            for index in indexes
            if isinstance(index, dict)
            and index["name"] is not None
            and len(range(index["start"], index["stop"], index["step"])) == rows
        ]
    except (TypeError, KeyError, ValueError, OverflowError):
        return []
