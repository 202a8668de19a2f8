"""A column of dates. The order of year, month and day is decided once, for the whole column."""

import re

import pandas as pd

from ..messages import KosacError

# Each cell is first reduced to its date's parts between spaces. `y` marks a year, and `c` six digits in a row.
_REDUCTIONS = {
    r"^(\d{4})(\d\d)(\d\d)(\d{4}|\d{6})?(\D.*)?$": r"\1 \2 \3",
    r"^(\d\d)(\d\d)(\d\d)(\.0)?$": r"c\1 \2 \3",
    r"t?\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m|z)? ?([+-]\d+(:\d\d)?)?|\d+ ?시.*": " ",
    r"오[전후]|[월화수목금토일]요일|[화수목금토]|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b": " ",
    r"\b(gmt|utc|[a-z][sd]t)\b[-+\d:]*": " ",
    r"^'?(\d\d) ?년": r"y\1 ",
    r"(\d)(st|nd|rd|th)\b": r"\1",
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*": r"\1",
    r"[-./,()년월일\s]+": " ",
}
_CLEAR = ["%Y %m %d", "%Y %m", "%m %Y", "y%y %m %d", "y%y %m", "%b %d %Y", "%d %b %Y", "%d %b %y", "%Y %b %d", "%b %Y"]
_ORDERS = {
    "YMD": ["%y %m %d", "c%y %m %d"],
    "MDY": ["%m %d %Y", "%m %d %y"],
    "DMY": ["%d %m %Y", "%d %m %y"],
    "YM": ["c20 %y %m", "c19 %y %m"],
}


def _reduce(cells: pd.Series) -> pd.Series:
    """The cells as categories, so that each distinct date is parsed once."""
    codes, distinct = pd.factorize(cells.astype("str").fillna(""))
    parts = pd.Series(distinct).str[:60].str.strip().str.lower()
    if re.search("(?i)date|time|날짜|일자|일시|(작성|등록|구매|방문)일", str(cells.name)):  # Excel's count of days
        days = pd.to_numeric(parts.where(parts.str.fullmatch(r"[345]\d{4}(\.\d+)?")))
        parts = pd.to_datetime(days, unit="D", origin="1899-12-30").dt.strftime("%Y %m %d").fillna(parts).astype("str")
    for pattern, replacement in _REDUCTIONS.items():
        parts = parts.str.replace(pattern, replacement, regex=True)
    return pd.Series(parts.str.strip().astype("category").array.take(codes), cells.index)


def _parse(parts: pd.Series, order: str) -> pd.Series:
    distinct = pd.Series(parts.cat.categories)
    dates = pd.Series(pd.NaT, distinct.index, dtype="datetime64[us]")
    for format in (*_CLEAR, *_ORDERS[order]):
        dates = dates.fillna(pd.to_datetime(distinct, format=format, errors="coerce"))
    return pd.Series(dates.where(dates.dt.year.between(1900, 2100)).to_numpy()[parts.cat.codes], parts.index)


def date_orders(cells: pd.Series) -> list[str]:
    """The orders in which the column reads as dates: none if it holds no dates, and several if it is ambiguous."""
    parts = _reduce(cells[cells.fillna("") != ""])
    if not parts.str.contains(r"\d \w").mean() > 0.8:
        return []
    readings = {order: _parse(parts, order) for order in _ORDERS}
    most = max(dates.count() for dates in readings.values())
    if most <= 0.8 * len(parts):
        return []
    readings = {order: dates for order, dates in readings.items() if dates.count() == most}
    # Days that are taken for years scatter the dates over decades, and into the future.
    past = {order: dates for order, dates in readings.items() if dates.max().year <= pd.Timestamp.now().year + 1}
    years = {order: dates.dt.year.nunique() for order, dates in (past or readings).items()}
    likely = [order for order in sorted(years, key=years.__getitem__) if years[order] < 4 + 2 * min(years.values())]
    return [order for n, order in enumerate(likely) if not any(readings[order].equals(readings[o]) for o in likely[:n])]


def parse_dates(cells: pd.Series, order: str | None = None) -> pd.Series:
    """Each cell's day, or NaT. `order` is one of `date_orders`, and is needed where there are several."""
    orders = [order.upper()] if order else date_orders(cells) or ["YMD"]
    if len(orders) > 1 or orders[0] not in _ORDERS:
        raise KosacError(
            "The dates in {column} can be read in several orders. Choose one with --date-order: {orders}.",
            column=str(cells.name),
            orders=", ".join(_ORDERS if order else orders),
        )
    return _parse(_reduce(cells), orders[0])
