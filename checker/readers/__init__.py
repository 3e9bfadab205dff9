"""People's own CSV and xlsx files, read as they were saved."""

from checker.readers.count_files import read_table
from checker.readers.measurement_files import read_measurements
from checker.readers.sheets import read_rows

__all__ = ["read_measurements", "read_rows", "read_table"]
