"""Tables as files: spreadsheets for people, and versioned Parquet for this product."""

from .parquet import describe, parquet_bytes, read_parquet, reporting_damage
from .sheets import EXCEL_ROWS, csv_bytes, excel_bytes, fits_excel, table_bytes

__all__ = [
    "EXCEL_ROWS",
    "csv_bytes",
    "describe",
    "excel_bytes",
    "fits_excel",
    "parquet_bytes",
    "read_parquet",
    "reporting_damage",
    "table_bytes",
]
