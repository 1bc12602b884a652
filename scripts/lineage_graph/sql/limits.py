"""Past any of these, one resource is recorded as failed and the load goes on."""

MAX_SQL_CHARACTERS = 5_000_000
MAX_NESTING = 400  # parentheses, brackets and CASE, one inside another
MAX_SECONDS = 60.0

# Past these, a list of steps is cut, and its last step says so.
MAX_STEPS = 1000  # of one column, or of one asset's rows
MAX_STEPS_OF_ALL_COLUMNS = 20_000  # of one asset, shared evenly
MIN_COLUMN_STEPS = 5
