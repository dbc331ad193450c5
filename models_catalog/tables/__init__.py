"""The one reader for the tables that users bring. It imports polars: import it where it is used."""

from models_catalog.tables.columns import Column, Kind
from models_catalog.tables.names import names_in
from models_catalog.tables.reader import LINE, Table, read_blocks, read_table
from models_catalog.tables.rows import Layout

__all__ = ["LINE", "Column", "Kind", "Layout", "Table", "names_in", "read_blocks", "read_table"]
