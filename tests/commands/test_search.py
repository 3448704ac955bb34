import json
import shutil

from support.snapshot import TRACEBACKS


def test_the_command_says_why_and_gives_no_all_clear(project):
    shutil.rmtree(project.folder / "cases")
    log = next(text for text, case in TRACEBACKS.items() if case.startswith("jaxopt_606"))
    said = project.jaxbugs("search", "-", "--json", input=log, code=0).stdout
    first = json.loads(said)["matches"][0]
    assert first["case"].startswith("jaxopt_606") and "a frame fits" in first["why"]
    assert "may be a new one" in project.jaxbugs("search", "KeyError: 'w'", code=1).stdout
    project.jaxbugs("search", " ", code=2)
