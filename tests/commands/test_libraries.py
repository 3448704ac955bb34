"""Measuring the table of libraries against JAX, on small wheels, and reading it back."""

import json
import sys

from support.project import case_text

PYTHON = "{}.{}".format(*sys.version_info)
# Enough of JAX for its names, its settings and its draws to be read.
JAX = """
import warnings
class Config:
    values = {"jax_other_draws": release >= (0, 7)}
    meta = {"jax_other_draws": (bool, (), {"help": "Draws otherwise."})}
    def update(self, name, value): self.values[name] = value
class Draws(list):
    __mod__ = __getitem__ = lambda self, _: self
class Random:
    def __getattr__(self, name):
        return lambda *_: Draws([float(config.values["jax_other_draws"])])
config, random, jit = Config(), Random(), lambda function: function
if release < (0, 6):
    tree_map = print
elif release < (0, 7):
    _deprecations = {"tree_map": None}
    def __getattr__(name):
        if name != "tree_map":
            raise AttributeError(name)
        warnings.warn("jax.tree_map is deprecated: use jax.tree.map", DeprecationWarning)
"""


def program(project, library, code):
    text = case_text({"test_it": 'role = "control"'}, code, dependencies=[library])
    project.write(f"libraries/use_{library}.py", text)


def publish(index):
    index.reset()
    for optional in ("absl-py", "flatbuffers"):
        index.publish(optional, "1.0", "2024-01-01")
    index.publish("numpy", "1.0", "2024-01-01", "old = 1")
    index.publish("numpy", "2.0", "2025-06-01")
    index.publish("helper", "1.0", "2024-01-01", "import jax; jax.tree_map")
    for version, month in (("0.5.0", "01"), ("0.6.0", "04"), ("0.7.0", "07")):
        code = "import numpy; numpy.old\n" if version == "0.5.0" else ""
        index.publish_jax(version, f"2025-{month}-10", code + JAX, requires=["numpy"])
    index.publish("lib", "1.0", "2025-01-20", "from jax import tree_map", requires=["jax"])
    index.publish("lib", "2.0", "2025-04-20", "import helper", requires=["jax>=0.6", "helper"])
    index.publish("lib", "3.0", "2025-07-20", "", requires=["jax"])


def test_the_table_is_measured_then_used_then_brought_up_to_date(project):
    publish(project.index)
    program(project, "jax", "def test_it():\n    import jax")
    program(project, "lib", "def test_it():\n    import lib\n    assert lib.__version__ != '4.0'")
    stopped = project.jaxbugs("libraries", "--update", "--python", PYTHON, "--budget", 0, code=3)
    assert "run this again to go on" in stopped.stdout
    project.jaxbugs("libraries", "--update", code=0)

    rows = json.loads(project.jaxbugs("libraries", "lib", "--json", code=0).stdout)["releases"]
    assert {row["version"]: [cell["state"] for cell in row["cells"]] for row in rows} == {
        "1.0": ["works", "works", "does not import"],
        "2.0": ["does not install", "works", "does not import"],
        "3.0": ["works", "works", "works"],
    }
    assert rows[1]["cells"][2]["dependencies"] == {"helper": "1.0"}
    assert rows[2]["cells"][1]["evidence"] == "inferred"
    shown = project.jaxbugs("libraries", "LIB", code=0).stdout
    assert "does not install with jax 0.5.0: it requires jax>=0.6" in shown
    assert "raised in its dependency helper 1.0" in shown
    lines = project.jaxbugs("libraries", "--jax", "0.5", code=0).stdout.splitlines()
    assert [line.split()[0] for line in lines[1:4]] == ["jax==0.5.0", "numpy<=1.0", "lib==3.0"]

    said = project.jaxbugs("search", "other random numbers from the same key", "--bundled", code=0)
    assert "From jax 0.7.0 on" in said.stdout and "JAX_OTHER_DRAWS=false" in said.stdout
    error = "AttributeError: module 'jax' has no attribute 'tree_map'"
    said = project.jaxbugs("search", error, "--bundled", "--json", code=0)
    [name] = json.loads(said.stdout)["removed"]
    assert (name["deprecated_in"], name["removed_in"]) == ("0.6.0", "0.7.0")
    assert name["replacement"] == "jax.tree.map"

    assert "after 0 runs" in project.jaxbugs("libraries", "--update", code=0).stdout
    project.index.publish("lib", "4.0", "2025-08-01", requires=["jax"])
    assert "after 2 runs" in project.jaxbugs("libraries", "--update", code=0).stdout
    assert "fails in use with jax 0.5.0 to 0.7.0" in project.jaxbugs("libraries", "lib").stdout
    assert not list(project.cache.glob("environments/*/pyvenv.cfg"))


def test_bad_input_is_refused_before_anything_runs(project):
    assert "did you mean 'flax'" in project.jaxbugs("libraries", "flux", code=2).stderr
    assert "name one from 0.4.23" in project.jaxbugs("libraries", "--jax", "0.1", code=2).stderr
    assert "has no use_jax.py" in project.jaxbugs("libraries", "--update", code=2).stderr
    program(project, "lib", "import lib\ndef test_it():\n    pass")
    assert "test_it imports nothing" in project.jaxbugs("libraries", "--update", code=2).stderr
