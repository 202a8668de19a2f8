"""A file of reviews, scored: its verdicts, and what its reviews praise and complain about."""
