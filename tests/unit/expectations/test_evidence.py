"""An evidence file comes back as it was written."""

from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import histories_of
from harness.expectations.evidence import evidence_path, format_evidence, read_evidence

from support.paths import DATA, REPOSITORY


def test_every_stored_file_is_written_again_to_the_letter():
    folders = [REPOSITORY / "cases", DATA / "format_1_with_evidence" / "cases"]
    for case in Workspace.find().select(list(map(str, folders))):
        evidence = read_evidence(case)
        if not evidence.seen:
            assert histories_of([case])[0].awaits_a_gpu, case.id
            continue
        assert format_evidence(case, evidence) == evidence_path(case).read_text()
