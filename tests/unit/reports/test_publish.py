"""A run's reports replace earlier reports, and nothing else."""

import pytest

from harness.basics.errors import InputError
from harness.reports.publish import refuse_other_files, write_reports

from support.made_up_runs import result, run_of
from support.paths import DATA, REPOSITORY


@pytest.mark.parametrize("folder", [REPOSITORY / "reports/snapshot", DATA / "format_1/reports"])
def test_the_reports_of_earlier_releases_are_known_as_ours(folder):
    assert (folder / "results.json").exists() and refuse_other_files(folder) is None


def test_each_report_is_known_and_another_tools_file_of_its_name_is_not(tmp_path):
    write_reports(run_of(result()), tmp_path)
    refuse_other_files(tmp_path)
    for path in list(tmp_path.iterdir()):
        ours = path.read_bytes()
        path.write_text('<testsuites name="pytest"> on jaxbugs, {"results": []}')
        with pytest.raises(InputError, match=path.name):
            refuse_other_files(tmp_path)
        path.write_bytes(ours)
