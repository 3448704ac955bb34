"""The time, in the form that stored files use."""

from datetime import UTC, datetime


def timestamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def now() -> str:
    return timestamp(datetime.now(UTC))
