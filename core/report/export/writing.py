"""Writing a file so that a failure leaves the earlier one as it was."""

import errno
import os
import secrets
import shutil
from os import PathLike
from pathlib import Path


def write_file(path: str | PathLike[str], data: bytes) -> None:
    """The data goes to a new file beside it, which then takes its name."""
    if Path(path).exists() and not Path(path).is_file():  # a pipe or a device cannot be replaced
        Path(path).write_bytes(data)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".samplecheck-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                if not os.access(target, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)
