"""From a sheet's cells to one row for each case."""
