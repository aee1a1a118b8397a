"""`samplecheck predict`: a saved check's model on new rows."""

import argparse
import sys
from pathlib import Path

from core.errors import InputError
from core.phrases import counted
from core.report.export import spreadsheets
from core.report.export.tables import rows_with_predictions
from core.report.export.writing import write_file
from core.sample.new_rows import reading_notes
from core.saved import load
from core.terminal import printable

from .check_files import saving
from .tables import add_reading_options, read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("saved", type=Path, metavar="SAVED", help="the file that check --save wrote")
    add("file", type=Path, metavar="NEW_FILE", help="a table with the model's predictors")
    add("--out", type=Path, metavar="FILE", help="a .csv or .xlsx file; default: print the CSV")
    add("--level", type=float, default=0.9, metavar="X", help="of the intervals (default 0.9)")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    report, table, out = load(arguments.saved), read(arguments.file, arguments), arguments.out
    if out and out.exists() and any(map(out.samefile, (arguments.saved, arguments.file))):
        raise InputError(f'Saving to "{out}" would overwrite the data. Choose another name.')
    rows = rows_with_predictions(table.frame, report.predict(table.frame, arguments.level))
    for note in reading_notes(table):
        print(printable(note), file=sys.stderr)
    if out is None:
        print(printable(spreadsheets.csv_text(rows).replace("\r\n", "\n")), end="")
        return
    if out.suffix.lower() == ".xlsx":
        data = spreadsheets.workbook({"predictions": rows})
    else:
        data = spreadsheets.csv_text(rows).encode(spreadsheets.CSV_ENCODING)
    with saving():
        write_file(out, data)
    print(printable(f'{counted(len(rows), "row")} predicted, in "{out}".'))
