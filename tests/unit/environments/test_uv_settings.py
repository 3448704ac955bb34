"""Our reading of uv's files is held against what uv itself reads from them."""

import os
import re
import subprocess
import sys

import pytest
import tomlkit
from uv import find_uv_bin

from harness.basics.errors import InputError
from harness.environments.uv_settings import IndexOptions, UvSettings


def index(name, more="", table="index"):
    return f'[[{table}]]\nname = "{name}"\nurl = "https://{name}.invalid/simple"\n{more}\n'


def in_a_project(name):
    return f'[project]\nname = "{name}"\nversion = "1"\n' + index(name, table="tool.uv.index")


def read_by_uv(folder, variables):
    """With no requirement, uv asks no index."""
    command = [find_uv_bin(), "pip", "compile", "-", "--python", sys.executable, "--offline"]
    command += ["--no-header", "--emit-index-url", "--emit-find-links", "--no-cache"]
    done = subprocess.run(command, cwd=folder, env=variables, input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr
    return re.findall(r"^--.*invalid.*", done.stdout.decode(), re.MULTILINE)


LAYOUTS = {
    "uv.toml beats pyproject.toml": {
        "a/b/uv.toml": index("x"),
        "a/b/pyproject.toml": in_a_project("y"),
    },
    "the nearest with a table": {
        "a/b/pyproject.toml": "",
        "a/uv.toml": index("x"),
        "uv.toml": index("y"),
    },
    "three levels": {
        "a/uv.toml": index("x"),
        "user/uv/uv.toml": index("y"),
        "system/uv/uv.toml": index("z"),
    },
    "two defaults": {
        "a/uv.toml": index("x", "default = true"),
        "user/uv/uv.toml": index("y", "default = true"),
    },
    "one name twice": {
        "a/uv.toml": index("x"),
        "user/uv/uv.toml": index("x").replace("//x", "//y"),
    },
    "pip's table": {
        "a/uv.toml": 'pip.index-url = "https://x.invalid"',
        "user/uv/uv.toml": 'pip.extra-index-url = ["https://y.invalid"]',
    },
    "a workspace": {
        "a/b/pyproject.toml": in_a_project("x"),
        "pyproject.toml": in_a_project("y") + '[tool.uv.workspace]\nmembers = ["a/*"]',
    },
}


def write_all(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_file_of_ours_gives_the_indexes_that_uv_finds(tmp_path, layout):
    write_all(tmp_path, LAYOUTS[layout] | {"a/b/keep": ""})
    variables = {"XDG_CONFIG_HOME": tmp_path / "user", "XDG_CONFIG_DIRS": tmp_path / "system"}
    variables = {name: str(path) for name, path in variables.items()} | {"PATH": os.defpath}
    ours = tmp_path / "ours.toml"
    ours.write_text(tomlkit.dumps(UvSettings.read(tmp_path / "a/b", variables).table))
    wanted = read_by_uv(tmp_path / "a/b", variables)
    assert wanted and read_by_uv(tmp_path / "a/b", variables | {"UV_CONFIG_FILE": ours}) == wanted


def settings_of(folder, text, **variables):
    (folder / "uv.toml").write_text(text)
    return UvSettings.read(folder, {"UV_CONFIG_FILE": "uv.toml", **variables})


def test_a_setting_that_is_not_listed_is_left_out(tmp_path):
    text = (
        '\ufeffof-a-later-uv = 1\r\nupgrade = true\r\nfind-links = ["wheels"]\r\npip.target = "x"'
    )
    assert settings_of(tmp_path, text).table == {
        "find-links": [str(tmp_path / "wheels")],
        "pip": {},
    }


def test_what_our_own_requests_need(tmp_path):
    text = 'allow-insecure-host = ["https://a:8"]\n' + index("x", "ignore-error-codes = [403]")
    settings = settings_of(tmp_path, text, UV_INDEX="corp=https://me:pw@c.invalid/s/")
    assert (settings.insecure_hosts, settings.strategy) == (["a:8"], "first-index")
    assert settings.options_of("https://x.invalid/simple/") == IndexOptions("x", False, (403,))
    assert settings.options_of("https://c.invalid/s").name == "corp"


def test_a_broken_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"uv\.toml: is not TOML .*line 1.*UV_NO_CONFIG"):
        settings_of(tmp_path, "index = = 1")
