"""conda-lock.yml, which has each package once for each platform."""

from harness.workflows.audit.pins import Need, Reading, file_name_in, link_to, pin_of
from harness.workflows.audit.readers.conda import load_yaml, platform_marker


def read(text: str) -> Reading:
    reading = Reading()
    for entry in load_yaml(text)["package"]:
        name, url = entry["name"], entry.get("url", "")
        marker = platform_marker(entry.get("platform", ""))
        need = Need.OPTIONAL if entry.get("optional") == "true" else Need.REQUIRED
        if url.startswith("git+"):
            pin = link_to(name, marker=marker, need=need)
        else:
            build = file_name_in(url).rpartition("-")[2]
            pin = pin_of(name, entry["version"], marker=marker, build=build, need=need)
        reading.pins.append(pin)
    return reading
