"""A file's dates as periods: which dates are strays, and which length of period suits the rest."""

import numpy as np
import pandas as pd

from kosac_core.messages import Message

PERIODS = ("D", "W", "M", "Q", "Y")
FEW_TEXTS = 10
"""With fewer texts than this, a period or a group gets no share: one review is not a trend."""
_ZERO_DATES = pd.to_datetime(["1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01"])  # what programs write for "none"


def without_strays(dates: pd.Series) -> pd.Series:
    """Blank out the dates that a long gap cuts off from the middle half of the file."""
    dates = dates.mask(dates.isin(_ZERO_DATES))
    if dates.isna().all():
        return dates
    low, high = dates.dropna().quantile([0.25, 0.75], interpolation="nearest")
    days = dates.dropna().drop_duplicates().sort_values()
    run = (days.diff() > max(3 * (high - low), pd.Timedelta(days=731))).cumsum()
    kept = days[run.isin(run[days.between(low, high)])]
    return dates.where(dates.between(kept.min(), kept.max()))


def cut(dates: pd.Series, period: str) -> tuple[np.ndarray, pd.PeriodIndex]:
    """Each date's period as a number, or -1, and every period from the first to the last, empty ones too."""
    if dates.isna().all():
        return np.full(len(dates), -1), pd.PeriodIndex([], freq=period)
    codes, days = pd.factorize(dates)
    periods = pd.period_range(days.min(), days.max(), freq=period)
    return np.append(periods.get_indexer(days.to_period(period)), -1)[codes], periods


def suitable_period(dates: pd.Series) -> str:
    """The shortest period that gives a chart of at most 40 well-filled points, or else the longest that gives two."""
    best = PERIODS[0]
    for period in PERIODS:
        codes, periods = cut(dates, period)
        if len(periods) < 2:
            break
        best, sizes = period, np.bincount(codes[codes >= 0])
        if len(periods) <= 40 and np.median(sizes[codes[codes >= 0]]) >= 4 * FEW_TEXTS:
            break
    return best


def period_name(period: pd.Period) -> str:
    """2026-03-02 for a day or the week that begins then, 2026-03, 2026 Q1 or 2026."""
    return (
        period.strftime({"M": "%Y-%m", "Q": "%Y Q%q", "Y": "%Y"}[period.freqstr[0]])
        if period.freqstr[0] in "MQY"
        else f"{period.start_time:%Y-%m-%d}"
    )


def spoken(period: pd.Period) -> Message | str:
    """Its name within a sentence, where Korean needs 2026년 3월."""
    names = {
        "M": Message("{year}-{month}", year=period.year, month=f"{period.month:02}"),
        "Q": Message("{year} Q{quarter}", year=period.year, quarter=period.quarter),
        "Y": Message("{year}", year=period.year),
    }
    return names.get(period.freqstr[0], period_name(period))
