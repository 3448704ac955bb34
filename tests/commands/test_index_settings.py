"""Company indexes, set up in each of the ways that uv and pip know."""

import pytest
import trustme

from support.local_index import LocalIndex, build_wheel
from support.project import write_checkout

AS_RELEASED = {"0.5.0": ("0.5.0", "1.0"), "latest": ("0.7.0", "3.0")}


@pytest.fixture
def project(project):
    for name in ("UV_DEFAULT_INDEX", "UV_NO_CONFIG", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        project.env.pop(name, None)
    project.env |= {"UV_NO_SYSTEM_CONFIG": "1", "XDG_CONFIG_HOME": str(project.folder / "config")}
    project.write("s.py", "import jax, lib")
    return project


@pytest.fixture
def other():
    served = LocalIndex()
    yield served
    served.close()


def default_index(url, more=""):
    return f'[[index]]\nname = "my-corp"\nurl = "{url}"\ndefault = true\n{more}\n'


def installed(project, columns="0.5.0,latest"):
    results = project.run("s.py", "--jax", columns, code=0)
    return {r["column"]: (r["packages"]["jax"], r["packages"]["lib"]) for r in results}


@pytest.mark.parametrize(
    ("top", "own"),
    [
        ("", 'exclude-newer = "2026-01-01"'),
        ('exclude-newer = "2025-02-01"', ""),
        ("pip.generate-hashes = true", ""),
        ('required-version = "<0.12"\npip.target = "elsewhere"\nlink-mode = "symlink"', ""),
    ],
)
def test_settings_for_a_users_own_project_leave_a_column_alone(project, top, own):
    project.index.password = "hunter22"
    project.env |= {"UV_INDEX_MY_CORP_USERNAME": "me", "UV_INDEX_MY_CORP_PASSWORD": "hunter22"}
    project.write("uv.toml", f"{top}\n{default_index(project.index.url, own)}")
    assert installed(project) == AS_RELEASED


def test_a_missing_password_names_the_settings(project):
    project.index.password = "hunter22"
    project.write("uv.toml", default_index(project.index.url))
    [result] = project.run("s.py", "--jax", "latest", code=3)
    assert "UV_INDEX_<NAME>_PASSWORD" in result["detail"] and "keyring" in result["detail"]


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_latest_is_the_best_of_all_indexes_where_the_tool_would_take_it(project, other, tool):
    other.publish_jax("0.6.0", "2025-04-10")
    project.env |= {
        f"{tool.upper()}_INDEX_URL": project.index.url,
        f"{tool.upper()}_EXTRA_INDEX_URL": other.url,
        **({"UV_INDEX_STRATEGY": "unsafe-best-match"} if tool == "uv" else {}),
    }
    assert installed(project) == AS_RELEASED


@pytest.mark.parametrize(
    "way", ["SSL_CERT_DIR", "UV_INSECURE_HOST", "PIP_CERT", "PIP_TRUSTED_HOST"]
)
def test_a_private_certificate(project, way):
    authority = trustme.CA()
    pem = project.write("certs/ca.pem", authority.cert_pem.bytes().decode())
    secure = LocalIndex(authority.issue_cert("127.0.0.1"))
    secure.pages, secure.files = project.index.pages, project.index.files
    value = {"SSL_CERT_DIR": pem.parent, "PIP_CERT": pem}.get(way, "127.0.0.1")
    project.env["PIP_INDEX_URL" if "PIP" in way else "UV_DEFAULT_INDEX"] = secure.url
    try:
        assert "SSL_CERT_FILE" in project.run("s.py", "--jax", "latest", code=3)[0]["detail"]
        project.env[way] = str(value)
        assert installed(project, "latest") == {"latest": AS_RELEASED["latest"]}
    finally:
        secure.close()


def test_an_index_that_forbids_what_it_lacks(project, other):
    other.status_of_missing = 403
    first = f'[[index]]\nurl = "{other.url}"\nignore-error-codes = [403]\n'
    project.write("uv.toml", first + default_index(project.index.url))
    assert installed(project) == AS_RELEASED


def test_a_flat_index(project):
    (project.folder / "wheels").mkdir()
    for name, data in (build_wheel("jax", "0.7.0"), build_wheel("lib", "3.0")):
        (project.folder / "wheels" / name).write_bytes(data)
    project.write("uv.toml", default_index("./wheels", 'format = "flat"'))
    assert installed(project, "latest") == {"latest": AS_RELEASED["latest"]}


def test_pips_own_idea_of_where_its_files_are(project):
    del project.env["PIP_CONFIG_FILE"]
    # The `install` section outranks whatever else this machine has.
    project.write("site/pip/pip.conf", f"[install]\nindex-url = {project.index.url}")
    project.env["XDG_CONFIG_DIRS"] = str(project.folder / "site")
    assert installed(project) == AS_RELEASED


def test_a_project_that_pins_uv_and_overrides_a_package(project):
    project.env |= {"UV_EXCLUDE_NEWER": "2025-02-01", "UV_PRERELEASE": "disallow"}
    index = default_index(project.index.url).replace("[[index]]", "[[tool.uv.index]]")
    own = '[tool.uv]\nrequired-version = "==0.9.0"\noverride-dependencies = ["lib==2.0"]\n'
    project.write("pyproject.toml", f'[project]\nname = "p"\nversion = "1"\n{own}{index}')
    assert installed(project) == AS_RELEASED
    checkout = write_checkout(project.folder / "lib", "lib", "9.0", "")
    with (checkout / "pyproject.toml").open("a") as file:
        file.write(own)
    [result] = project.run("s.py", "--jax", "latest", "--with", checkout, code=0)
    assert result["packages"]["lib"].startswith("9.0")


def test_a_nightly_takes_no_pre_release_of_other_packages(project):
    project.write("uv.toml", default_index(project.index.url))
    project.index.publish_jax("0.8.0.dev1", "2025-08-01")
    project.index.publish("lib", "4.0rc1", "2025-08-01")
    project.write("matrix.yaml", "jax: [{name: nightly, jax: latest, pre: true}]\nbackends: [cpu]")
    assert installed(project, "nightly") == {"nightly": ("0.8.0.dev1", "3.0")}
