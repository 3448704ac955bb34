"""pdm.lock, which may have a package once for each of its targets."""

import tomllib

from harness.workflows.audit.pins import Need, Reading, link_to, pin_of, python_pins

_PLACES = ("git", "hg", "path", "url")


def read(text: str) -> Reading:
    document = tomllib.loads(text)
    reading = Reading()
    targets = document.get("metadata", {}).get("targets", [])
    # The ranges of several targets are alternatives, which one range cannot say.
    if len({target.get("requires_python") for target in targets}) == 1:
        reading.pins += python_pins(targets[0].get("requires_python"))
    for entry in document["package"]:
        name, marker = entry["name"], entry.get("marker", "")
        need = Need.REQUIRED if "default" in entry.get("groups", ["default"]) else Need.OPTIONAL
        if places := [entry[key] for key in _PLACES if key in entry]:
            pin = link_to(name, places[0], marker=marker, need=need)
        else:
            extras = tuple(entry.get("extras", ()))
            pin = pin_of(name, entry["version"], marker=marker, extras=extras, need=need)
        reading.pins.append(pin)
    return reading
