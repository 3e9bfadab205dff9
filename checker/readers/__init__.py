"""People's own CSV and xlsx files, read as they were saved."""

from checker.readers.counts import read_table
from checker.readers.measurements import read_measurements
from checker.readers.sheets import read_rows

__all__ = ["read_measurements", "read_rows", "read_table"]
