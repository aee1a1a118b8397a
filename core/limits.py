"""The largest input that is accepted. Anything past these is refused before memory is spent."""

MAX_BYTES = 200_000_000  # of a file
MAX_UNPACKED_BYTES = 500_000_000  # of a compressed file's contents
MAX_ROWS = 1_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 20_000_000  # rows times columns, of a table and of a design matrix
MAX_LEVELS = 200  # of a factor used as a predictor
MAX_TERMS = 10_000  # candidate design columns
