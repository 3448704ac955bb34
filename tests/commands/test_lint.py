"""`jaxbugs lint`: one sound case, and each way to spoil it."""

SOUND = '''\
# /// script
# dependencies = ["jax"]
#
# [tool.uv]
# exclude-newer = "2025-04-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/someone/lib/issues/1"
#
# [tool.jaxbugs.scenarios.test_bug]
# role = "bug"
# env = { MODE = "1" }
# known_failures = [{ raises = "AssertionError", match = 'wrong sum' }]
#
# [tool.jaxbugs.scenarios.test_control]
# role = "control"
# ///
"""A title."""

import os


def test_bug():
    import jax


def test_control():
    import jax


if __name__ == "__main__":
    os.environ["MODE"] = "1"
    test_bug()
'''
SETTING = '    os.environ["MODE"] = "1"\n'
# The text to replace, its replacement, and the line and words of the problem.
FLAWS = [
    ('role = "bug"', "role = bug", 11, "not valid TOML"),
    ("https://github.com/someone/lib/issues/1", "see upstream", 8, "no upstream link"),
    ('"""A title."""', "", 18, "no docstring"),
    ('role = "control"', 'role = "workaround"', 10, "no control;"),
    ('env = { MODE = "1" }', 'env = { MODE = "1" }\n# controls = []', 13, "no control vouches"),
    ("[{ raises = \"AssertionError\", match = 'wrong sum' }]", "[]", 10, "has no signature"),
    (", match = 'wrong sum'", "", 13, "any AssertionError would count"),
    ("\"AssertionError\", match = 'wrong sum'", "\"Exception\", match = '.+'", 13, "any Exception"),
    ("exclude-newer", "resolution", 4, "names no era"),
    ('# dependencies = ["jax"]', "#", 2, "declares no packages"),
    ('if __name__ == "__main__":', "def main():", 33, "block; add one that calls test_bug()"),
    ("    test_bug()", "    test_control()", 31, "calls no bug scenario"),
    (SETTING, "", 31, "does not set MODE to '1'"),
    ('["MODE"] = "1"', '["MODE"] = "0"', 32, "does not set MODE to '1'"),
    (SETTING, SETTING + '    os.environ["X"] = "1"\n', 33, "sets X, but the header does not"),
    ("import os\n", "import os, jax\n", 32, "MODE is set after the import on line 20"),
    (SETTING, "    test_control()\n" + SETTING, 33, "MODE is set after the import on line 28"),
    ("    import jax\n\n\nif", "    import harness.files\n\n\nif", 28, "imports harness.files"),
    ("    import jax\n\n\nif", "    import lib_0_flaw\n\n\nif", 28, "from this project"),
]


def problems_of(project, *patterns):
    lines = project.jaxbugs("lint", *patterns, code=1).stdout.splitlines()
    return [line for line in lines if not line.startswith("locks/")]


def test_a_sound_case_passes_only_while_its_locks_are_current(project):
    project.write("cases/lib_1_sound.py", SOUND)
    assert "run `jaxbugs lock`" in project.jaxbugs("lint", code=1).stdout
    project.jaxbugs("lock", code=0)
    assert project.jaxbugs("lint", code=0).stdout == "No problems in 1 case.\n"
    project.write("cases/lib_1_sound.py", SOUND.replace('["jax"]', '["jax", "lib"]'))
    assert "out of date for lib_1_sound" in project.jaxbugs("lint", "sound", code=1).stdout


def test_each_flaw_gets_one_sentence_with_its_line(project):
    for number, (old, new, _, _) in enumerate(FLAWS):
        assert old in SOUND
        project.write(f"cases/lib_{number}_flaw.py", SOUND.replace(old, new))
    problems = problems_of(project)
    for number, (_, _, line, words) in enumerate(FLAWS):
        [problem] = [p for p in problems if p.startswith(f"cases/lib_{number}_flaw.py:")]
        assert f".py:{line}: " in problem and words in problem


def test_names_and_plain_scripts(project):
    project.write("cases/My-Bug.py", SOUND)
    project.write("cases/lib_2_plain.py", "print(1)")
    misnamed, plain = problems_of(project)
    assert "is not named <project>_<number>_<slug>.py" in misnamed
    assert "make it a case with `jaxbugs add`" in plain
    assert problems_of(project, "plain") == [plain]


def test_a_case_with_a_build_step_sets_its_own_columns_variables(project):
    columns = 'columns = [{ name = "a", env = { V = "a" } }, { name = "b", env = { V = "b" } }]'
    text = SOUND.replace(
        "# [tool.jaxbugs]\n", f'# [tool.jaxbugs]\n# build = "build"\n# {columns}\n'
    )
    text = text.replace("def test_control", "def build():\n    import jax\n\n\ndef test_control")
    setting = '    os.environ.update(MODE="1", V="b", JAXBUGS_BUILD_DIR=os.getcwd())\n'
    project.write("cases/lib_1_sound.py", text.replace(SETTING, setting + "    build()\n"))
    project.write("cases/lib_2_unbuilt.py", text.replace(SETTING, setting))
    other = setting.replace('"b"', '"c"') + "    build()\n"
    project.write("cases/lib_3_no_column.py", text.replace(SETTING, other))
    unbuilt, no_column = problems_of(project)
    assert "lib_2_unbuilt" in unbuilt and "call build() first" in unbuilt
    assert "lib_3_no_column" in no_column and "does not set V to 'a'" in no_column
