"""conda's environment.yml, as written or as `conda env export` prints it."""

from harness.workflows.audit.pins import Reading, Skipped
from harness.workflows.audit.readers.conda import load_yaml, pin_from_spec
from harness.workflows.audit.readers.requirements import read_entries


def read(text: str) -> Reading:
    reading = Reading()
    for entry in load_yaml(text)["dependencies"]:
        if isinstance(entry, dict) and list(entry) == ["pip"]:
            reading.extend(read_entries(entry["pip"]))
        elif isinstance(entry, str) and (pin := pin_from_spec(entry)):
            reading.pins.append(pin)
        elif entry:
            reading.skipped.append(Skipped(0, str(entry), installs=True))
    return reading
