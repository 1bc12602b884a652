"""Times as raw keeps them: in UTC, without a zone."""

import re
from datetime import UTC, datetime


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def timestamp(text: object) -> datetime | None:
    """From ISO text. Tools write up to nine decimals, and sometimes no zone, or its name too."""
    try:
        moment = datetime.fromisoformat(re.sub(r"\[[\w/+-]+\]$", "", str(text).strip().upper()))
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
