"""Read timestamps and due dates. nbgrader's own reader takes ` -0500` for 500 seconds."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

_TIME = re.compile(
    r"(?P<clock>\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d([.,]\d+)?)?)\s*"
    r"((?P<offset>Z|[+-]\d\d(:?\d\d)?)|(?P<zone>[A-Za-z][\w/+-]*))?"
)


def to_utc(text: str, zone_required: bool = False) -> datetime:
    """A moment as the gradebook keeps it: in UTC, with no zone attached."""
    match = _TIME.fullmatch(text.strip())
    if not match:
        raise ValueError("it is not written like 2027-03-01 17:00 Europe/London")
    moment = datetime.fromisoformat(match["clock"] + (match["offset"] or ""))
    if zone_required and not (match["offset"] or match["zone"]):
        raise ValueError("it needs a time zone, such as Europe/London, UTC or -05:00")
    try:
        if not match["offset"]:
            moment = moment.replace(tzinfo=ZoneInfo(match["zone"] or "UTC"))
        return moment.astimezone(UTC).replace(tzinfo=None)
    except (KeyError, OSError) as error:
        raise ValueError(f"{match['zone']} is not a zone name like Europe/London") from error
    except OverflowError as error:
        raise ValueError("its year is out of range") from error
