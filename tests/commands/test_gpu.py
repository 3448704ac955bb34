"""The gpu backend, with a stand-in for nvidia-smi and a tiny jax that can fall back to the CPU."""

import pytest

from harness.processes.gpus import find_gpus

from support.project import by, statuses

BUG = 'role = "bug"'


def give_gpu(project, uuid="GPU-ok", driver="550.54", capability="8.0"):
    project.program("nvidia-smi", f"echo '0, {uuid}, Test GPU, {driver}, {capability}'")
    del project.env["CUDA_VISIBLE_DEVICES"]


def test_without_a_gpu_nothing_is_downloaded_for_it(project):
    project.write("matrix.yaml", "jax: [0.5.0]\nbackends: [cpu, gpu]")
    project.case("x_1", {"test_a": BUG}, "def test_a(): pass")
    assert statuses(project.run(code=0), "backend") == {"cpu": "passed", "gpu": "skipped"}
    assert statuses(project.run("--backend", "GPU", code=3), "backend") == {"gpu": "error"}
    assert not any("cuda" in path for path in project.index.requests)


def test_gpu_cells_take_turns_and_prove_their_device(project, tmp_path):
    give_gpu(project)
    code = f"""
        import os, time, jax
        def test_a():
            assert os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] == "false"
            os.mkdir({str(tmp_path / "busy")!r})
            time.sleep(0.5)
            os.rmdir({str(tmp_path / "busy")!r})
        def test_b(): test_a()
        def test_leaves_the_gpu(): os.environ["JAX_PLATFORMS"] = "cpu"
    """
    project.case("x_1", dict.fromkeys(["test_a", "test_b", "test_leaves_the_gpu"], BUG), code)
    results = by(project.run("--jax", "0.5.0", "--backend", "gpu", "-j4", code=0), "scenario")
    for name in ("test_a", "test_b"):
        assert (results[name]["status"], results[name]["device"]) == ("passed", "Test GPU")
    assert results["test_a"]["packages"]["jax-cuda12-plugin"] == "0.5.0"
    assert results["test_leaves_the_gpu"]["status"] == "skipped"


@pytest.mark.parametrize(
    ("gpu", "status", "reason"),
    [
        ({"uuid": "GPU-broken"}, "error", "fell back to the CPU"),
        ({"driver": "470.1"}, "skipped", "driver 525"),
        ({"capability": "3.7"}, "skipped", "compute capability 5.2"),
    ],
)
def test_a_gpu_that_jax_cannot_use_gives_no_result(project, gpu, status, reason):
    give_gpu(project, **gpu)
    project.case("x_1", {"test_a": BUG}, "import jax\ndef test_a(): pass")
    (result,) = project.run("--jax", "0.5.0", "--backend", "gpu", code=3)
    assert (result["status"], result["device"]) == (status, "")
    assert reason in result["detail"]


SPLIT_CARD = """
case $1 in
  -L) cat <<END
GPU 0: A100 (UUID: GPU-aa1)
GPU 1: A100 (UUID: GPU-ab2)
GPU 2: A100 (UUID: GPU-c3)
  MIG 3g.20gb     Device  0: (UUID: MIG-d4)
  MIG 3g.20gb     Device  1: (UUID: MIG-e5)
END
  ;;
  *) printf '%s, A100, 580.1, 8.0\\n' '0, GPU-aa1' '1, GPU-ab2' '2, GPU-c3' ;;
esac
"""


@pytest.mark.parametrize(
    ("visible", "found"),
    [
        (None, "GPU-aa1 GPU-ab2 MIG-d4 MIG-e5"),
        ("", ""),
        ("1, 0", "GPU-ab2 GPU-aa1"),
        ("0,-1,1", "GPU-aa1"),
        ("7,0", ""),
        ("GPU-ab", "GPU-ab2"),
        ("GPU-a", ""),
        ("MIG-e5", "MIG-e5"),
    ],
)
def test_visible_devices_are_read_as_cuda_reads_them(project, monkeypatch, visible, found):
    project.program("nvidia-smi", SPLIT_CARD)
    monkeypatch.setenv("PATH", project.env["PATH"])
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert [gpu.uuid for gpu in find_gpus.__wrapped__()] == found.split()


def test_the_plugin_follows_the_releases_metadata_and_the_device_and_is_locked(project):
    """Like jax 0.4.35, this one's plugins want the jaxlib before its own."""
    requires = ['jaxlib==0.8.0; extra == "cpu"']
    for extra in ("cuda12", "cuda13"):
        requires += [f'{n}; extra == "{extra}"' for n in (f"jax-{extra}-plugin", "jaxlib==0.7.0")]
        project.index.publish(f"jax-{extra}-plugin", "0.8.0", "2025-09-01")
    project.index.publish("jax", "0.8.0", "2025-09-01", requires=requires)
    project.index.publish("jaxlib", "0.8.0", "2025-09-01")
    for cudnn in ("9.10", "9.11"):
        project.index.publish("nvidia-cudnn-cu12", cudnn, "2025-06-01")
    project.write("matrix.yaml", "jax: [0.7.0, 0.8.0]")
    project.case("x_1", {"test_a": BUG}, "def test_a(): pass")
    project.jaxbugs("lock", code=0)
    project.jaxbugs("lock", "--check", code=0)
    assert "jax-cuda13-plugin==0.8.0" in (project.folder / "locks/cuda.toml").read_text()
    for capability, plugin in (("7.5", "jax-cuda13-plugin"), ("7.0", "jax-cuda12-plugin")):
        project.env["CUDA_VISIBLE_DEVICES"] = ""
        give_gpu(project, driver="580.1", capability=capability)
        packages = {r["column"]: r["packages"] for r in project.run("--backend", "gpu")}
        cudnn = {"nvidia-cudnn-cu12": "9.10"} if capability == "7.0" else {}
        assert packages["0.8.0"] == {"jax": "0.8.0", "jaxlib": "0.7.0", plugin: "0.8.0", **cudnn}
        assert "jax-cuda12-plugin" in packages["0.7.0"]


def test_a_difference_on_the_first_gpu_run_is_a_first_observation(project):
    rule = f'{BUG}\nknown_failures = [{{ raises = "AssertionError", match = "cpu" }}]'
    code = "import jax\ndef test_a(): assert jax.devices()[0].platform == 'gpu', 'cpu'"
    project.case("x_1", {"test_a": rule}, code)
    project.run(code=0)
    project.jaxbugs("accept", code=0)
    give_gpu(project)
    assert {r["news"] for r in project.run("--backend", "gpu", code=1)} == {"first observation"}
    assert 'when = "backend==cpu"' in project.jaxbugs("accept", code=0).stdout
    project.run("--backend", "cpu,gpu", code=0)


def test_a_scenario_that_selects_the_cpu_is_skipped_on_the_gpu(project):
    give_gpu(project)
    on_cpu, code = f'{BUG}\nenv = {{ JAX_PLATFORMS = "cpu" }}', "import jax\ndef test_a(): pass"
    project.case("x_1", {"test_a": on_cpu}, code)
    project.case("x_2", {"test_a": on_cpu, "test_b": BUG}, f"{code}\ndef test_b(): pass")
    # As the README's first command runs: with no argument, on both backends.
    project.write("matrix.yaml", "jax: [latest]\nbackends: [cpu, gpu]")
    results = project.run(code=0)
    assert {r["status"] for r in results if r["backend"] == "cpu"} == {"passed"}
    assert statuses([r for r in results if r["backend"] == "gpu"], "case", "scenario") == {
        ("x_1", "test_a"): "skipped",
        ("x_2", "test_a"): "skipped",
        ("x_2", "test_b"): "passed",
    }


def test_a_release_too_old_for_the_card_is_skipped(project):
    give_gpu(project, driver="580.1", capability="12.0")
    project.index.publish_jax("0.4.38", "2024-12-10")
    project.case("x_1", {"test_a": BUG}, "import jax\ndef test_a(): pass")
    results = project.run("--jax", "0.4.38,0.5.0", "--backend", "gpu", code=0)
    assert statuses(results, "column") == {"0.4.38": "skipped", "0.5.0": "passed"}
