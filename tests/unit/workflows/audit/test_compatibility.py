import textwrap

import pytest
from packaging.version import Version

from harness.expectations.libraries import measured
from harness.expectations.libraries.jax_names import NameGroup, StoredNames
from harness.reports.answers.audit_compatibility import (
    broken_lines,
    broken_summary,
    compatibility_notes,
)
from harness.workflows.audit.compatibility import compatibility, names_to_find
from harness.workflows.audit.targets import read_targets
from harness.workflows.audit.usage import find_usage

from support.library_table import COLUMNS, row, table_of

GOING = {"0.1.0": "present", "0.2.0": "deprecated", "0.4.0": "absent"}
NAMES = StoredNames(
    COLUMNS,
    [
        NameGroup("jax", GOING, ("tree_map", "maps")),
        NameGroup("jax.maps", GOING, ("Mesh",)),
        NameGroup("jax", {"0.6.0": "present"}, ("new",)),
    ],
    {"jax.tree_map": "jax.tree_map is deprecated: use jax.tree.map instead."},
)


@pytest.fixture
def fit(tmp_path):
    releases = [row("1.0", "+++i.i", "+iii.i"), row("2.0", "+...+i", "+...+i")]
    table = table_of(tmp_path, lib=releases, dead=[row("1.0", "x....x")])
    measured.write(tmp_path / measured.NAMES_FILE, NAMES, 2)

    def of(pins, code=""):
        (tmp_path / "code.py").write_text(textwrap.dedent(code))
        target = read_targets(pins.split())
        usage = find_usage(tmp_path / "code.py", names_to_find(table, target))
        return compatibility(table, target, usage)

    return of


def lines_of(names):
    return {used.fate.name: [use.line for use in used.uses] for used in names}


def test_names_are_found_through_imports_and_aliases(fit):
    code = "import jax as j\nfrom jax import tree_map as tm\ntm(f)\nj.maps.Mesh()\nj.new\nj.jit"
    found = fit("jax==0.5.0", code)
    assert lines_of(found.names.removed) == {"jax.tree_map": [2, 3], "jax.maps.Mesh": [4]}
    assert lines_of(found.names.added_later) == {"jax.new": [5]}
    assert "removed in 0.4.0" in next(broken_lines(found)) and "3 names" in broken_summary(found)
    earlier = fit("jax==0.3.0", "import jax\njax.tree_map")
    assert lines_of(earlier.names.deprecated) == {"jax.tree_map": [2]} and not earlier.is_broken
    assert lines_of(earlier.names_lost_in(Version("0.4"))) == {"jax.tree_map": [2]}


@pytest.mark.parametrize(
    "code",
    [
        "try:\n from jax import tree_map\nexcept ImportError:\n tree_map = map\ntree_map(f)",
        "import jax\nf = jax.tree_map if hasattr(jax, 'tree_map') else map",
        "import jax\nif jax.__version_info__ < (0, 4):\n jax.tree_map(f)",
        "from __future__ import annotations\nimport jax\ndef f(x: jax.tree_map): ...",
    ],
)
def test_code_that_is_ready_for_a_missing_name_is_not_called_broken(fit, code):
    found = fit("jax==0.5.0", code)
    assert not found.is_broken and "may be ready" in " ".join(compatibility_notes(found))


def test_a_shim_that_sets_the_name_does_not_use_it(fit):
    assert not fit("jax==0.5.0", "import jax\njax.tree_map = print").is_broken


def test_names_are_not_judged_for_a_jax_that_was_not_read(fit):
    found = fit("jax==9.0", "import jax\njax.tree_map")
    assert not found.is_broken and "were not checked" in " ".join(compatibility_notes(found))


def test_a_failing_part_counts_unless_the_code_imports_only_another(fit):
    pins = "jax==0.3.0 lib==1.0"
    assert fit(pins).is_broken and fit(pins, "from lib import new").is_broken
    other = fit(pins, "import lib")
    assert not other.is_broken and "lib.new does not import" in " ".join(compatibility_notes(other))


def test_an_upgrade_takes_its_libraries_along_or_is_not_offered(fit):
    found = fit("jax==0.1.0 lib==1.0 dead==1.0")
    versions = found.installed.versions
    assert found.made_to_work({**versions, "jax": Version("0.5")})["lib"] == Version("2.0")
    assert found.made_to_work({**versions, "jax": Version("0.6")}) is None
    assert found.checkable(versions) == ["lib"]
