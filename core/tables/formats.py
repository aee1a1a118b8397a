"""Which format a file has, judged by its contents, and what its headers say."""

import io
import re
import struct
import zipfile

from ..limits import MAX_UNPACKED_BYTES
from .table import ReadError

_SIGNATURES = {
    "workbook": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xpt": rb"HEADER RECORD\*{7}LIB",
    "parquet": rb"PAR1[\x00-\x1f]",
    "cmdstan": rb"(?:\xef\xbb\xbf)?# ?stan_version_major",
}
_REFUSED = {
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|RD[AX][23]\n": (
        "The file is a compressed archive or an R data file. Unpack it, or save the table as CSV."
    ),
    rb"%PDF-": "The file is a PDF. Copy its table into a spreadsheet, or save it as CSV.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "The file is a picture, not a table.",
}


def find_format(data: bytes) -> str:
    if not data:
        raise ReadError("The file is empty.")
    for signature, reason in _REFUSED.items():
        if re.match(signature, data):
            raise ReadError(reason)
    found = next((name for name, start in _SIGNATURES.items() if re.match(start, data)), "text")
    return "workbook" if found == "zip" else found


def unpacked_size(data: bytes) -> int:
    """The size of a workbook's contents. Refuses too large a one, and any other zip archive."""
    if not data.startswith(b"PK"):
        return len(data)
    if data.count(b"PK\x01\x02") > 20_000:  # listing them would itself take too much memory
        raise ReadError("The file is a zip archive of more than 20,000 parts, the limit.")
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise ReadError("The workbook is damaged or incomplete. Save it again.") from error
    if not any(re.match(r"(?i)/?xl[/\\]|content\.xml", part.filename) for part in parts):
        raise ReadError(
            "The file is a zip archive or a document, not a workbook. Unpack it, or save the "
            "table as CSV or xlsx."
        )
    size = sum(part.file_size for part in parts)
    if size > MAX_UNPACKED_BYTES:
        raise ReadError(
            f"The workbook unpacks to {size / 1e6:,.0f} MB; the limit is "
            f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB. Save the sheet that you need as CSV."
        )
    return size


def transport_members(data: bytes) -> list[tuple[str, slice]]:
    """The name and the bytes of each data set in a SAS transport file, of 80-byte records."""
    found = re.finditer(rb"HEADER RECORD\*{7}MEMB(ER|V8)", data)
    starts = [(m.start(), 8 if m[1] == b"ER" else 32) for m in found if not m.start() % 80]
    ends = [start for start, _ in starts[1:]] + [len(data)]
    return [
        (data[start + 168 : start + 168 + length].decode("latin-1").strip(), slice(start, end))
        for (start, length), end in zip(starts, ends, strict=False)
    ]


def spss_weight(data: bytes) -> int | None:
    """Which of the numeric variables is the file's weight, counted from 0.

    The header gives its place among the variable records, of which a long text has several.
    """
    order = "<" if data[64] in (2, 3) else ">"
    (place,) = struct.unpack_from(f"{order}i", data, 76)
    at, numeric, width = 176, 0, -1
    try:
        for _ in range(place):
            kind, width, labelled, missing = struct.unpack_from(f"{order}4i", data, at)
            if kind != 2:
                return None
            at += 32
            if labelled:
                at += 4 + (struct.unpack_from(f"{order}I", data, at)[0] + 3) // 4 * 4
            at, numeric = at + 8 * abs(missing), numeric + (width == 0)
    except struct.error:
        return None
    return numeric - 1 if width == 0 else None
