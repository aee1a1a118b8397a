"""What a frame remembers of the file it came from."""

import pandas as pd


def file_row(frame: pd.DataFrame, position: int) -> int:
    """The number that the user's file gives to the frame's row at this position."""
    return position + 1
