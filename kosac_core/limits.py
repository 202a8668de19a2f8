"""The stated limits. docs/files.md lists them for users."""

from .messages import KosacError

MB = 1024 * 1024

FILE_BYTES = 500 * MB
UNPACKED_BYTES = 1000 * MB
ROWS = 3_000_000
COLUMNS = 1_000
MAX_CELLS = 100_000_000
SHEET_CELLS = 40_000_000
MAX_VALUES = 50_000
TEXT_CHARS = 100_000
LABELS = 30
NGRAM = 5
SWEEP_ROWS = 60
QUEUED_JOBS = 40
NAME_CHARS = 60
CACHE_BYTES = 4000 * MB
VISITOR_BYTES = 1000 * MB
VISITOR_HOURS = 24
SQL_SECONDS = 5
SQL_BYTES = 1000 * MB
SQL_ROWS = 10_000


def check_unpacked(name: str, size: int) -> None:
    if size > UNPACKED_BYTES:
        raise KosacError(
            "{name} unpacks to more than {limit:,} MB. Split it into smaller files.",
            name=name,
            limit=UNPACKED_BYTES // MB,
        )


def check_size(name: str, rows: int, columns: int, cells: int = MAX_CELLS) -> None:
    if rows > ROWS:
        raise KosacError("{name} has more than {limit:,} rows. Split it up.", name=name, limit=ROWS)
    if columns > COLUMNS:
        raise KosacError(
            "{name} has more than {limit:,} columns. Keep those with the texts and labels, one text to a row.",
            name=name,
            limit=COLUMNS,
        )
    if rows * columns > cells:
        raise KosacError(
            "{name} spans more than {limit:,} cells. Copy the texts and labels to a new file.", name=name, limit=cells
        )


def check_version(name: str, found: int, known: int) -> None:
    if found > known:
        raise KosacError(
            "{name} has format version {found}, and this release reads up to {known}. Update KOSAC Explorer.",
            name=name,
            found=found,
            known=known,
        )
