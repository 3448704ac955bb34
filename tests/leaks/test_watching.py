"""The leak watcher on real JAX releases, in both directions."""

import ast
import re

import pytest

from support.releases import PROGRAMS, RELEASES, python_with, run_each

pytestmark = pytest.mark.real_jax

# Each planted leak of one tracer: the transformation and function, the argument, and the holder.
PLANTED = {
    "jit_dict": ("jit(step)", "params['layer']['w']", "global LOG[0]"),
    "jit_with_the_checker_on": ("jit(log_argument)", "x", "global LOG[0]"),
    "jit_keyword": ("jit(scale)", "factor", "global LOG[0]"),
    "jit_intermediate": ("jit(step)", None, "global LOG[0]"),
    "jit_without_arguments": ("jit(initialise)", None, "global LOG[0]"),
    "jit_behind_a_decorator": ("jit(step)", "x", "global LOG[0]"),
    "jit_of_grad": ("grad(loss)", "params['w']", "global LOG[0]"),
    "grad_tuple": ("grad(loss)", "pair[1]", "global LAST"),
    "grad_local": ("grad(<lambda>)", "x", "grad_local() local seen[0]"),
    "jvp_local": ("jvp(<lambda>)", "x", "jvp_local() local seen[0]"),
    "vjp_named_tuple": ("vjp(norm)", "point.y", "global HOOKS['y']"),
    "vmap_dataclass": ("vmap(advance)", "state.velocity", "global Recorder.shared"),
    "vmap_of_grad": ("vmap(loss)", "example", "global LOG[0]"),
    "scan_carry": ("scan(body)", "carry['total']", "scan_carry() local history[0]"),
    "while_loop_closure": (
        "while_loop(body)",
        "count",
        "global HOOKS['report'] -> <lambda>() closure count",
    ),
    "cond_slot": ("cond(on_true)", "x", "cond_slot() local box.kept"),
    "equinox_module": ("jit(forward)", "model.layers[1].bias", "global LOG[0]"),
    "equinox_grad": ("grad(loss)", "layer.weight", "global LOG[0]"),
    "attribute_in_a_cell": (
        "jit(Recorder.record)",
        "x",
        "attribute_in_a_cell() local recorder.seen",
    ),
    "overwritten_later": ("jit(Recorder.record)", "x", "overwritten_later() local recorder.seen"),
    "anonymous_tuples": ("jit(step)", "x", "global LOG[0]"),
    "default_argument": ("jit(step)", "x", "global HOOKS['late'] -> <lambda>() default value"),
    "memoised_constant": ("jit(<lambda>)", None, "global table -> its cache"),
    "in_a_thread": ("jit(log_argument)", "x", "global LOG[0]"),
    "before_an_exception": ("jit(step)", "x", "global LOG[0]"),
    "used_after_leaking": ("jit(log_argument)", "x", "global LOG[0]"),
}


def programs_in(script):
    functions = ast.parse((PROGRAMS / script).read_text()).body
    return [f.name for f in functions if isinstance(f, ast.FunctionDef) and not f.args.args]


def line_marked(comment):
    lines = (PROGRAMS / "planted.py").read_text().splitlines()
    [number] = [n for n, line in enumerate(lines, start=1) if line.endswith(f"# {comment}")]
    return f"planted.py:{number}"


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def watch_all(release, tmp_path_factory):
    with python_with(release) as python:
        yield lambda script: run_each(
            python, "watch", script, programs_in(script), tmp_path_factory.mktemp("watched")
        )


@pytest.fixture(scope="module")
def planted(watch_all):
    return watch_all("planted.py")


def only_leak(watched):
    assert watched["faults"] == []
    [leak] = watched["leaks"]
    return leak


# Each release is one test, since a test for each program would repeat the runs on every worker.
def test_planted_leaks(planted):
    check_names_and_holders(planted)
    check_values(planted)
    check_grouping(planted)
    check_owners(planted)
    check_unusual_holders(planted)


def check_names_and_holders(planted):
    leaks = {name: only_leak(planted[name]) for name in PLANTED}
    found = {
        name: (f"{leak['transformation']}({leak['function']})", leak["argument"], leak["holder"])
        for name, leak in leaks.items()
    }
    assert found == PLANTED
    assert {(leak["owner"], leak["count"]) for leak in leaks.values()} == {("user", 1)}
    holders = [leak["holder"] for watched in planted.values() for leak in watched["leaks"]]
    assert not [holder for holder in holders if re.search(r"\d{6}|0x", holder)]
    errors = {name: w["error"]["type"] for name, w in planted.items() if not w["finished"]}
    assert errors == {"used_after_leaking": "UnexpectedTracerError"}


def check_values(planted):
    assert only_leak(planted["jit_dict"])["aval"] == "float32[2]"
    assert only_leak(planted["vmap_dataclass"])["aval"] == "float32[3]"
    assert only_leak(planted["jit_intermediate"])["made_at"] == line_marked("doubled")
    assert only_leak(planted["jit_without_arguments"])["made_at"] == line_marked("zeros")
    assert only_leak(planted["memoised_constant"])["made_at"] == line_marked("table")


def check_grouping(planted):
    tracers = only_leak(planted["whole_pytree"])["tracers"]
    assert [tracer["argument"] for tracer in tracers] == ["x['a']", "x['b']", "x['c']"]
    # The search is too slow to repeat for every turn of a loop.
    assert 1 < only_leak(planted["in_a_long_loop"])["count"] < 10
    holders = {leak["argument"]: leak["holder"] for leak in planted["two_holders"]["leaks"]}
    assert holders == {"x": "global LOG[0]", "y": "global HOOKS['y']"}


def check_owners(planted):
    assert only_leak(planted["library_object"])["owner"] == "numpy"
    in_library = only_leak(planted["library_global"])
    assert in_library["owner"] == "numpy"
    assert re.fullmatch(r"numpy/_?core/numerictypes\.py:\d+", in_library["owner_at"])
    cached = only_leak(planted["closure_as_static_argument"])
    assert cached["holder"].endswith("read() closure x")
    assert (cached["owner"], cached["owner_at"]) == ("user", line_marked("read"))
    assert cached["kept_by_jax"]


def check_unusual_holders(planted):
    hidden = only_leak(planted["object_array"])
    assert (hidden["argument"], hidden["owner"]) == ("x", "unknown")
    captured = planted["breakpoint_frames"]["leaks"][0]
    assert "a frame captured by jax.debug.breakpoint" in captured["holder"]
    assert captured["owner"] == "jax"
    # Whether reading the stack leaks depends on both JAX's and Python's version.
    if planted["reads_the_stack"]["jax"] == "0.7.2":
        stale = only_leak(planted["reads_the_stack"])
        assert "stale f_locals snapshot" in stale["holder"]
        assert stale["owner"] == "unknown"


def test_clean_programs(watch_all):
    clean = watch_all("clean.py")
    assert len(clean) >= 15
    for name, watched in clean.items():
        assert (name, watched["leaks"], watched["error"], watched["faults"]) == (name, [], None, [])
        assert watched["finished"] and watched["traces"] > 0 and not watched["unwatched"]
