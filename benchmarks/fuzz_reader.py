"""Feed the reader damaged files. Each must end in a table or an InputError.

python -m benchmarks.fuzz_reader --cases 20000 [--seed 0] [MORE_SAMPLE_FILES...]
"""

import argparse
import io
import random
import traceback
import warnings
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from core import InputError, read_table
from core.sample.columns import describe_columns, guess_response
from core.sample.missing_codes import find_codes
from core.tables.formats import find_format
from core.tables.origin import file_row

TEXTS = [
    "plot,yield,site,sown\n1,12.5,Bern,2024-03-01\n2,13.25,bern,2024-03-15\n3,NA,Chur,2024-04-02\n",
    "Title\n\nx;y;z\n;(kg);%\n1.234,5;2,5;3%\n7;-1,5;4 %\n8;(2);5%\nTotal;3;12%\n\nSource: us\n",
    '\t"a" "b"\n"r 1" 1.5 2\n"r 2" 3e2 NA\n"r 3" 4 5\n',
    "# note\nx\ty\td\n$1,200\tTRUE\t01/02/2024\n#N/A\tFALSE\t3 Jan 24\n$3\t\t13/02/2024 1:30 pm\n",
    '"","2019","2020"\n"1",1,2\n"2",3,5\n"3",4,"a\nb"\n"4",7,9\n"5",9,1\nMean,4.8,4\n',
    "1\n2\n3.5\n",
]
TOKENS = [
    *",;\t| \"'\n\r\0#.-%€e()0159:/",
    *["NA", "inf", "1e999", "Total", "Mean", "\n\n", "\ufeff", "１", "²", "٣", "−", "\xa0", "# "],
    *["2024-02-30", "0000-00-00", "9999-12-31 23:59-23:00", "9" * 30, "TRUE", "\x1f", "1,234", "x"],
    *["1:02:03", " p", "+", "-999", "1,2"],
]
OPTIONS: dict[str, Sequence[Any]] = {
    "sheet": [0, 3, "Sheet1"],
    "header_row": [0, 1, 2, 3, 5, 40],
    "last_row": [0, 2, 4, 99],
    "decimal": ".,",
    "separator": ["", ",", ";", " ", "\t"],
    "encoding": ["cp1251", "utf-16-le", "none"],
    "day_first": [True, False],
    "pad_rows": [True],
    "as_text": [["x"], ["yield"]],
    "stray_as_missing": [["x", "y", "d", "yield", "sown"]],
    "skip_hidden": [True],
}


def mutated_text(rng: random.Random) -> str:
    if rng.random() < 0.1:
        return "".join(rng.choices(TOKENS, k=rng.randrange(1, 60)))
    text = rng.choice(TEXTS)
    for _ in range(rng.randrange(1, 7)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 3, 12, 60])
        copied = text[rng.randrange(len(text) + 1) :][:30]
        text = text[:start] + rng.choice(["", copied, *rng.choices(TOKENS, k=4)]) + text[end:]
    return text


def mutated_bytes(data: bytes, rng: random.Random) -> bytes:
    """Changes inside a zip archive's parts, where the checksums do not catch them."""
    if data.startswith(b"PK") and rng.random() < 0.7:
        source, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
        victim = rng.choice([name for name in source.namelist() if name.endswith(".xml")])
        with zipfile.ZipFile(file, "w") as copy:
            for name in source.namelist():
                part = source.read(name)
                copy.writestr(name, mutated_bytes(part, rng) if name == victim and part else part)
        return file.getvalue()
    changed = bytearray(data)
    for _ in range(rng.randrange(1, 6)):
        changed[rng.randrange(len(changed))] = rng.choice([0, 255, 57, rng.randrange(256)])
    return bytes(changed[: rng.randrange(len(changed))] if rng.random() < 0.1 else changed)


def as_workbook(text: str) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_numbers": True, "in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(text.split("\n")):
            sheet.write_row(row, 0, line.replace(";", ",").replace("\t", ",").split(","))
    return file.getvalue()


def make_case(rng: random.Random, samples: Sequence[bytes]) -> tuple[bytes, dict[str, Any]]:
    options = {name: rng.choice(values) for name, values in OPTIONS.items() if rng.random() < 0.08}
    draw = rng.random()
    if draw < 0.02:  # few, as each starts a process
        return mutated_bytes(rng.choice(samples), rng), options
    text = mutated_text(rng)
    if draw < 0.04:
        return as_workbook(text), options
    return text.encode(rng.choice(["utf-8"] * 4 + ["utf-16", "cp1252"]), "replace"), options


def use(data: bytes, options: dict[str, Any]) -> None:
    """Read the file, and do with it all that the dashboard does at once."""
    frame = read_table(data, **options).frame
    assert frame.size and frame.columns.is_unique and frame.index.equals(pd.RangeIndex(len(frame)))
    assert file_row(frame, len(frame) - 1) >= len(frame)
    assert guess_response(frame) in describe_columns(frame)
    find_codes(frame)


def fuzz(cases: int, seed: int = 0, files: Sequence[Path] = ()) -> tuple[Counter[str], list[str]]:
    """How the cases ended, and a report on each that ended in neither of the allowed ways."""
    frame, stata = read_table(TEXTS[0].encode()).frame, io.BytesIO()
    frame.astype({"site": "category"}).to_stata(stata, version=118)
    samples = [as_workbook(TEXTS[0]), frame.to_parquet(), stata.getvalue()]
    samples += [data for path in files if find_format(data := path.read_bytes()) != "text"]
    endings: Counter[str] = Counter()
    failures = []
    for case in range(cases):
        data, options = make_case(random.Random(f"{seed} {case}"), samples)
        try:
            with warnings.catch_warnings(action="error"):
                use(data, options)
            endings["table"] += 1
        except InputError:
            endings["refused"] += 1
        except Exception:
            endings["failed"] += 1
            failures.append(f"Case {case}: {data[:300]!r} {options}\n{traceback.format_exc(-3)}")
    return endings, failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more binary files to damage")
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    endings, failures = fuzz(arguments.cases, arguments.seed, arguments.files)
    print(*failures[:20], dict(endings), sep="\n")
    return bool(failures)


if __name__ == "__main__":
    raise SystemExit(main())
