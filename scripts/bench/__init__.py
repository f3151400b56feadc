"""Times Polka beside DuckDB and pandas on a generated shop."""
