"""A folder with one record a run. Records are only ever added."""

import itertools
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from harness.basics.clock import now, timestamp
from harness.basics.errors import InputError
from harness.basics.files import digest, write_atomically
from harness.results.changes import compare
from harness.results.history_record import Record, record_of
from harness.results.model import Run
from harness.results.storage import read_json, to_json

FORMAT = 1
RECORDS_COMPARED = 30


def add_to_history(run: Run, folder: Path) -> Run:
    """Record the run, and return it compared with the earlier ones.

    Trouble with the folder becomes a warning, so that it never costs the run its reports.
    """
    current = record_of(run, _utc_date(run.date))
    earlier, warnings = _read_records(folder, until=current.date)
    if earlier and earlier[-1] == current:
        # The same results, reported again, are not a second run.
        earlier.pop()
    else:
        try:
            _write_record(current, folder)
        except OSError as error:
            warnings.append(
                f"{folder}: this run was not recorded ({error.strerror}); "
                "give --history a folder that can be written."
            )
    compared = compare(run, current, earlier[-RECORDS_COMPARED:])
    return replace(compared, warnings=list(dict.fromkeys(run.warnings + warnings)))


def _utc_date(text: str) -> str:
    try:
        return timestamp(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        return now()


def _read_records(folder: Path, until: str) -> tuple[list[Record], list[str]]:
    records: list[Record] = []
    warnings = []
    for path in sorted(folder.glob("*.json"), reverse=True):
        if len(records) > RECORDS_COMPARED:
            break
        try:
            record = read_json(path, Record, FORMAT, "restore or delete it")
        except InputError as error:
            # Warnings are published, so the folder's place on this machine is left out.
            problem = str(error).replace(str(path), path.name)
            warnings.append(f"Passed over the history record {problem}")
            continue
        if record.date <= until:
            records.append(record)
    # Runs of the same second stay in the order of their names.
    records.reverse()
    return sorted(records, key=lambda record: record.date), warnings


def _write_record(record: Record, folder: Path) -> None:
    text = to_json(record, FORMAT)
    stamp = record.date.replace("-", "").replace(":", "")
    # The number orders the runs of one second; the digest keeps simultaneous writers apart.
    number = next(n for n in itertools.count(1) if not any(folder.glob(f"{stamp}-{n:03}-*")))
    write_atomically(folder / f"{stamp}-{number:03}-{digest(text)[:8]}.json", text)
