"""Check what a question was given."""

import re
from datetime import date, timedelta

from lineage_graph.errors import BadRequestError, argument
from lineage_graph.times import timestamp, utc_now

Moment = str | date | timedelta
MAX_TEXT = 2000
_MINUTES = {"m": 1, "h": 60, "d": 1440, "w": 10080}


def checked_text(text: object, wanted: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise BadRequestError(f"Give {wanted}.")
    if len(text) > MAX_TEXT:
        raise BadRequestError(f"The text is longer than the limit of {MAX_TEXT:,} characters.")
    return text.replace("\0", " ").strip()


def checked_count(name: str, count: int | None) -> int | None:
    if count is not None and (type(count) is not int or count < 1):
        raise BadRequestError(f"{argument(name)} must be a whole number from 1, not {count!r}.")
    return count


def start_of(since: Moment) -> str:
    """As ISO text in UTC. A date means its start, and an age counts back from now."""
    text = str(since).strip().lower()
    age = re.fullmatch(r"([0-9]{1,4}) ?(w|d|h|m)(?:eeks?|ays?|ours?|in(?:ute)?s?)?(?: ago)?", text)
    if age:
        since = timedelta(minutes=int(age[1]) * _MINUTES[age[2]])
    elif text in ("today", "yesterday"):
        since = utc_now().date() - timedelta(days=text == "yesterday")
    moment = utc_now() - since if isinstance(since, timedelta) else timestamp(since)
    if moment is None:
        raise BadRequestError(
            f"{argument('since')} must be a date, a timestamp or an age, such as 2026-03-01, 2026-03-01T09:30Z "
            f"or 7d, not {text[:60]!r}."
        )
    if moment > utc_now():
        raise BadRequestError(f"{argument('since')} is in the future: {moment:%Y-%m-%d %H:%M} UTC.")
    return moment.isoformat(" ")
