"""What a time means, in `task.yaml`, in a record and on the command line alike.

A time without an offset is in UTC. A bare date is the last second of that day in UTC.
"""

import re
from datetime import UTC, date, datetime, time
from typing import Annotated

from pydantic import BeforeValidator

from gec_hub.core import InputError

_HOW = "write a date, as 2030-03-01, or a time, as 2030-03-01T23:59-12:00"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FIRST_YEAR = 2000


def now() -> datetime:
    return datetime.now(UTC)


def _parse(value: object) -> date:
    if isinstance(value, date):
        return value
    text = str(value).strip().upper()
    if not _DATE.match(text):
        raise ValueError(_HOW)
    try:
        return date.fromisoformat(text) if _DATE.fullmatch(text) else datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"there is no such time; {_HOW}") from None


def _in_utc(value: object) -> datetime:
    parsed = _parse(value)
    moment = parsed if isinstance(parsed, datetime) else datetime.combine(parsed, time(23, 59, 59))
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("this is outside the calendar") from None


Moment = Annotated[datetime, BeforeValidator(_in_utc)]
"""A time in UTC."""


def to_second(moment: datetime) -> datetime:
    """Times are compared to the second, so that the whole of a day's last second is part of it."""
    return moment.replace(microsecond=0)


def show_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def time_received(given: date | str | None) -> datetime:
    """When a file came: now, unless an earlier time is given. Today's date means now."""
    present = now()
    if given is None:
        return present
    try:
        moment, is_bare = _in_utc(given), not isinstance(_parse(given), datetime)
    except ValueError as error:
        raise InputError(f"received: {error}") from None
    if is_bare and moment.date() == present.date():
        return present
    if moment > present:
        raise InputError(f"received: {show_time(moment)} is in the future; it is now {show_time(present)}")
    if moment.year < _FIRST_YEAR:
        raise InputError(f"received: {moment.year} is too long ago; check the year")
    return moment
