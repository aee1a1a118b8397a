"""A script that runs the native readers in a process of their own, with capped memory.

They can abort on a damaged file or a far stray cell, which no `except` would catch. Standard
input is a line of JSON, the request, and then the file. Standard output gets lines of JSON, each
adding to the answer, then an empty line and the data. It imports nothing of the package, to start
fast.
"""

import contextlib
import datetime
import io
import json
import math
import sys
from array import array
from typing import Any

Request = dict[str, Any]


class TooLarge(Exception):
    """The parent words the refusal, from the size that was last sent."""


def send(**facts: object) -> None:
    sys.stdout.buffer.write(json.dumps(facts).encode() + b"\n")
    sys.stdout.buffer.flush()


def admit(request: Request, rows: int, columns: int, size: int = 0) -> None:
    if (
        rows > request["rows"]
        or columns > request["columns"]
        or rows * columns > request["cells"]
        or size > request["bytes"]
    ):
        send(too_large=[rows, columns, size])
        raise TooLarge


def read_workbook(data: bytes, request: Request) -> bytes:
    """Sends the cells that are text, and returns the numbers of all cells, row after row."""
    from python_calamine import (
        CalamineWorkbook,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    send(sheets=names)
    wanted = request["sheet"]
    if wanted is None:
        choices = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names
    else:
        choices = [name for at, name in enumerate(names) if wanted in (at, name)]
    best, most = None, -1.0
    for name in choices:
        send(sheet=name)
        if name in request["far"]:
            raise TooLarge
        sheet = book.get_sheet_by_name(name, load_merged_cells=request["merges"])
        merit = sheet_merit(sheet) if len(choices) > 1 else 0
        if merit > most:
            best, most = sheet, merit
        if merit == math.inf:
            break
    if best is None:
        send(no_sheet=True)
        return b""
    top, left = best.start or (0, 0)
    send(sheet=best.name, top=top, left=left, width=best.width)
    admit(request, top + best.height, best.width)
    numbers, positions, texts, size = array("d"), [], [], 0
    for row in best.to_python(preserve_errors=True):
        start = len(numbers)
        numbers.extend([cell if type(cell) is float else math.nan for cell in row])
        for at, cell in enumerate(row, start):
            if type(cell) is not float and cell != "":
                positions.append(at)
                texts.append(cell_text(cell))
                size += len(texts[-1])
        admit(request, 0, 0, size)
    send(positions=positions, texts=texts)
    if request["merges"]:
        send(merged=best.merged_cell_ranges)
    return numbers.tobytes()


def sheet_merit(sheet: Any) -> float:
    """Infinite for a sheet that is plainly a table of numbers; else about its filled cells."""
    rows = sheet.to_python(nrows=max(1, min(200, 200_000 // max(1, sheet.width))))
    filled = sum(cell != "" for row in rows for cell in row)
    numbers = [sum(type(cell) in (int, float) for cell in row) for row in rows]
    if sum(map(bool, numbers)) >= 20 and sum(numbers) >= 0.4 * filled:
        return math.inf
    return float((filled + 4 * sum(numbers)) * sheet.height / max(1, len(rows)))


def cell_text(cell: Any) -> str:
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return "-" * (cell.days < 0) + clock
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a value


def read_statistical(data: bytes, request: Request) -> bytes:
    import pyarrow as pa
    import pyreadstat

    read = getattr(pyreadstat, "read_" + request["format"].replace("xpt", "xport"))
    options = {
        "output_format": "dict",
        "encoding": request["encoding"],
        "disable_datetime_conversion": True,
    }
    _, meta = read(io.BytesIO(data), metadataonly=True, **options)
    width = max(1, meta.number_columns)
    admit(request, meta.number_rows or 0, width)
    # Some files do not state their length, so read one row more than would be admitted.
    most = min(request["rows"], request["cells"] // width) + 1
    columns, meta = read(io.BytesIO(data), row_limit=0 if meta.number_rows else most, **options)
    labels = {
        name: [(code, str(label)) for code, label in codes.items()]
        for name, codes in meta.variable_value_labels.items()
    }
    nominal = [name for name, level in meta.variable_measure.items() if level == "nominal"]
    send(labels=labels, formats=meta.original_variable_types, nominal=nominal)
    arrays = [pa.array(values, from_pandas=True) for values in columns.values()]
    return as_stream(pa.table(arrays, names=[str(name or "") for name in columns]), request)


def read_parquet(data: bytes, request: Request) -> bytes:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # optional, and half of Arrow's start
    import pyarrow as pa
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    return as_stream(file.read(request["names"], use_threads=False), request)


def as_stream(table: Any, request: Request) -> bytes:
    import pyarrow as pa

    admit(request, table.num_rows, table.num_columns, table.nbytes)
    table.validate(full=True)
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def cap_resources(memory: int) -> None:
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, memory)):
            with contextlib.suppress(ValueError, OSError):  # a lower cap is in force already
                resource.setrlimit(limit, (value, value))


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    cap_resources(request["memory"])
    readers = {"workbook": read_workbook, "parquet": read_parquet}
    read = readers.get(request["format"], read_statistical)
    try:
        payload = read(sys.stdin.buffer.read(request["length"]), request)
    except Exception as error:
        send(error=f"{type(error).__name__}: {error}")
    else:
        send(done=True)
        sys.stdout.buffer.write(b"\n")
        sys.stdout.buffer.write(payload)


if __name__ == "__main__":
    main()
