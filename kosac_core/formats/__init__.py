"""Tables as files: spreadsheets for people, and versioned Parquet for this product."""
