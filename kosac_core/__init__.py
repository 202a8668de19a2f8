"""Build, inspect and apply sentiment lexicons."""
