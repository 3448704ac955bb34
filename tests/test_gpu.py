"""The gpu backend, with a stand-in for nvidia-smi and a tiny jax that can fall back to the CPU."""

import pytest
from project import by, statuses

BUG = 'role = "bug"'


def give_gpu(project, uuid="GPU-ok", driver="550.54"):
    project.program("nvidia-smi", f"echo '0, {uuid}, Test GPU, {driver}'")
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
    ],
)
def test_a_gpu_that_jax_cannot_use_gives_no_result(project, gpu, status, reason):
    give_gpu(project, **gpu)
    project.case("x_1", {"test_a": BUG}, "import jax\ndef test_a(): pass")
    (result,) = project.run("--jax", "0.5.0", "--backend", "gpu", code=3)
    assert (result["status"], result["device"]) == (status, "")
    assert reason in result["detail"]
