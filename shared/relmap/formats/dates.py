"""Dates in their usual spellings."""

import datetime
import re
from functools import lru_cache

from relmap.errors import InputError

Readings = dict[str, datetime.date]
"""What a date can mean, by the order of its parts: `day` first, `month` first, or `any` if that is moot."""

_BLANK = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown"}
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/. -]) ?\d\d?\2 ?(\d\d){1,2}(?![\d:])")
_REMEDY = "Write it as YYYY-MM-DD."


def readings(value: object) -> Readings:
    """Every way to read a date. There is none for a blank, or for what is no date."""
    text = str(value).strip()
    try:
        return {} if len(text) > 100 or text.lower() in _BLANK else _readings(text)
    except (ValueError, ArithmeticError):
        return {}


@lru_cache(4096)
def _readings(text: str) -> Readings:
    if re.match(r"\d{4}-\d\d-\d\d(?!\d)", text):
        return {"any": datetime.date.fromisoformat(text[:10])}
    if re.fullmatch(r"(\d{9,10}|1\d{12})(\.\d+)?", text):  # Unix time, in seconds or milliseconds
        seconds = float(text) / (1000 if float(text) > 1e11 else 1)
        return {"any": datetime.datetime.fromtimestamp(seconds, datetime.UTC).date()}
    if re.fullmatch(r"\d{1,7}(\.\d+)?", text):  # A year, or days since one of two spreadsheet epochs
        return {}
    if not (numeric := _YEAR_LAST.search(text)):
        return {"any": _parse(text, day_first=False)}
    day, month = _parse(text, day_first=True), _parse(text, day_first=False)
    if day != month:
        return {"day": day, "month": month}
    return {"any" if day.day == day.month else "day" if int(numeric[1]) == day.day else "month": day}


def settle(value: object, orders: set[str]) -> datetime.date | None:
    """The date that a value means, given the orders that the other dates of its file show."""
    if str(value).strip().lower() in _BLANK:
        return None
    found = readings(value)
    if not found:
        raise InputError(f"date: {value!r:.60} is not a date with a day, month and year.", _REMEDY)
    if len(found) > 1 and len(orders & found.keys()) != 1:
        raise InputError(
            f"date: {value!r} may be {found['day']} or {found['month']}, "
            "and the other dates here do not settle it.",
            _REMEDY,
        )
    return next(date for order, date in found.items() if len(found) == 1 or order in orders)


def _parse(text: str, day_first: bool) -> datetime.date:
    from dateutil import parser

    # The parser fills in missing parts from its default, so two defaults agree only on a whole date.
    first, second = (
        parser.parse(text, default=datetime.datetime(*default), dayfirst=day_first, ignoretz=True).date()
        for default in [(2000, 1, 1), (2004, 3, 3)]
    )
    if first != second:
        raise ValueError(text)
    return first
