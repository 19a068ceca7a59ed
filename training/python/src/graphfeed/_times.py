"""Python's, NumPy's and pandas' times and durations, as the JVM takes them. No zone means UTC."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
import numpy.typing as npt

from graphfeed._errors import OptionError

Moment = date | np.datetime64

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECOND = 10**9
# By NumPy's name, the longest first.
_NANOSECONDS = {
    "D": 86_400 * _SECOND,
    "h": 3_600 * _SECOND,
    "m": 60 * _SECOND,
    "s": _SECOND,
    "ms": 10**6,
    "us": 10**3,
    "ns": 1,
}
# Its group has the digits that a datetime has no room for.
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:.\d\d:\d\d:\d\d[.,]\d{6}(\d{1,3}))?")


def moment(name: str, value: Any) -> Any:
    """A date or a time as ISO-8601 text. The JVM reads, or refuses, anything else."""
    if not isinstance(value, Moment):
        return value
    seconds, rest = divmod(_since_epoch(name, value), _SECOND)
    fraction = f".{rest:09}".rstrip("0") if rest else ""
    return f"{np.datetime64(seconds, 's')}{fraction}Z"


def duration(name: str, value: Any) -> str:
    """A timedelta of Python, NumPy or pandas as text such as ``30d``."""
    if hasattr(value, "to_timedelta64"):
        value = value.to_timedelta64()
    if isinstance(value, np.timedelta64):
        [length] = _nanoseconds(name, np.array([value]))
    else:
        length = _length(value)
    if length < 0:
        raise OptionError(f"{name} cannot be negative, as {value!r} is")
    unit = next(unit for unit in ("D", "s", "ms", "us", "ns") if length % _NANOSECONDS[unit] == 0)
    return f"{length // _NANOSECONDS[unit]}{unit.lower()}"


def counted(name: str, values: Iterable[Any]) -> tuple[str, list[int]]:
    """The name of a Java ``TimeUnit``, and how many of it each time is after 1970."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        counts = _nanoseconds(name, values)
    else:
        counts = [_since_epoch(name, value) for value in values]
    unit = "NANOSECONDS"
    # Nanoseconds reach only from 1678 to 2262.
    if not any(count % 1000 for count in counts):
        unit, counts = "MICROSECONDS", [count // 1000 for count in counts]
    if max(map(abs, counts), default=0) >= 1 << 63:
        raise OptionError(f"{name} are too far from 1970 to count in {unit.lower()}")
    return unit, counts


def zoneless(name: str, value: Any) -> date | None:
    """As a plain date or datetime, if it is a date or a time that states no zone."""
    if not isinstance(value, Moment) or getattr(value, "tzinfo", None):
        return None
    microseconds = _since_epoch(name, value) // 1000
    plain = (_EPOCH + timedelta(microseconds=microseconds)).replace(tzinfo=None)
    return plain.date() if type(value) is date else plain


def _since_epoch(name: str, value: Any) -> int:
    """In nanoseconds."""
    if hasattr(value, "to_datetime64"):
        value = value.to_datetime64()
    if isinstance(value, np.datetime64):
        return _nanoseconds(name, np.array([value]))[0]
    if isinstance(value, datetime):
        return _length((value if value.tzinfo else value.replace(tzinfo=UTC)) - _EPOCH)
    if isinstance(value, date):
        return _length(value - _EPOCH.date())
    if isinstance(value, str) and (spelt := _ISO.match(value)):
        try:
            parsed = datetime.fromisoformat(value)
        except ValueError as problem:
            raise OptionError(f"{name}: '{value}' is no ISO-8601 time: {problem}") from None
        return _since_epoch(name, parsed) + int((spelt[1] or "").ljust(3, "0"))
    raise OptionError(
        f"{name} are all integers, or all dates, times or ISO-8601 text, not {value!r}"
    )


def _length(span: timedelta) -> int:
    return span // timedelta(microseconds=1) * 1000


def _nanoseconds(name: str, array: npt.NDArray[Any]) -> list[int]:
    """As Python's integers, since NumPy's own conversions overflow silently."""
    if np.isnat(array).any():
        raise OptionError(f"{name} cannot be NaT")
    kind, (unit, _) = array.dtype.kind, np.datetime_data(array.dtype)
    if kind == "m" and unit in ("Y", "M", "generic"):
        raise OptionError(f"{name} needs a unit of a fixed length, such as days, not {array.dtype}")
    if unit not in _NANOSECONDS:
        array = array.astype(f"{kind}8[{'D' if unit in ('Y', 'M', 'W') else 'ns'}]")
    unit, step = np.datetime_data(array.dtype)
    tick = step * _NANOSECONDS[unit]
    return [count * tick for count in array.astype(np.int64).tolist()]
