# /// script
# requires-python = "==3.10.*"
# dependencies = ["torch"]
#
# [tool.uv]
# exclude-newer = "2022-06-01T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/sugarme/gotch/issues/75"
# tags = ["crash", "native"]
# apis = ["torch.jit.trace"]
# trigger = "unusual"
# upstream = "open"
# programs = ["go", "c++"]
# build = "build"
#
# [[tool.jaxbugs.columns]]
# name = "v0.7.0"
# with = ["torch==1.11.0"]
# python = "3.10"
# era = "2022-06-01"
# env = { GOTCH_VERSION = "v0.7.0" }
#
# [[tool.jaxbugs.columns]]
# name = "v0.9.1"
# with = ["torch==2.1.0"]
# python = "3.10"
# era = "2023-11-01"
# env = { GOTCH_VERSION = "v0.9.1" }
#
# [tool.jaxbugs.scenarios.test_four_outputs]
# role = "bug"
# repeat = 3
#
# [[tool.jaxbugs.scenarios.test_four_outputs.known_failures]]
# raises = "ProgramDied"
# # Go panics and uncaught C++ exceptions name the same signals, so they are ruled out first.
# match = '''(?mx) \A (?! [\s\S]* ^(?: panic: | terminate\ called ) )
#   (?: exit\ code\ -(?:6|7|11)$
#     | [\s\S]* ^(?: SIG(?:ABRT|BUS|SEGV): | signal\ arrived\ during\ cgo\ execution
#                  | (?:malloc|free|realloc|munmap_chunk|malloc_consolidate)\(\):
#                  | double\ free | corrupted\ (?:size|double-linked) ) )'''
#
# [tool.jaxbugs.scenarios.test_three_outputs]
# role = "control"
# repeat = 3
#
# [tool.jaxbugs.scenarios.test_four_outputs_stacked]
# role = "workaround"
# repeat = 3
# ///
"""gotch crashes when a TorchScript module returns four tensors.

`CModule.ForwardIs` writes the pointers of a returned tuple into a `malloc(0)` block. glibc leaves
room for three, so a fourth corrupts the heap and the Go program dies in a later call into C. It
should return every tensor, however many there are. One stacked tensor avoids the tuple.
The report is closed, though both releases have the bug.

With 200 calls a run, 30 of 30 runs died on v0.7.0 and 30 of 30 on v0.9.1 (glibc 2.36, x86-64).
That puts the rate above 90% (95% confidence), so three clean runs by luck are rarer than 1 in
1,000. The rate depends on the allocator: another may hide the overflow, or trip on three outputs.
"""

import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

CALLS = 200

PROGRAM = """package main

import (
    "encoding/json"
    "log"
    "os"

    "github.com/sugarme/gotch/ts"
)

func main() {
    module, err := ts.ModuleLoad(os.Args[1])
    if err != nil {
        log.Fatal(err)
    }
    for call := 0; call < %(calls)d; call++ {
        x := ts.MustOfSlice([]float64{float64(call), 0.5})
        result, err := module.ForwardIs(%(inputs)s)
        if err != nil {
            log.Fatal(err)
        }
        outputs, isTuple := result.Value().([]%(tensor)s)
        if !isTuple {
            outputs = append(outputs, result.Value().(%(tensor)s))
        }
        var numbers []float64
        for _, output := range outputs {
            numbers = append(numbers, output.Float64Values()...)
        }
        json.NewEncoder(os.Stdout).Encode(numbers)
    }
}
"""

# Between these releases gotch went from values to pointers, and libtorch to a newer C++.
DIALECTS = {
    "v0.7.0": {"std": "c++14", "tensor": "ts.Tensor", "inputs": "[]ts.IValue{*ts.NewIValue(*x)}"},
    "v0.9.1": {"std": "c++17", "tensor": "*ts.Tensor", "inputs": "[]*ts.IValue{ts.NewIValue(x)}"},
}


class ProgramDied(Exception):
    """The Go program did not exit cleanly, for whatever reason."""


def build():
    import torch

    folder = Path(os.environ["JAXBUGS_BUILD_DIR"])
    modules = {
        "three": lambda x: (x + 1, x + 2, x + 3),
        "four": lambda x: (x + 1, x + 2, x + 3, x + 4),
        "stacked": lambda x: torch.stack((x + 1, x + 2, x + 3, x + 4)),
    }
    for name, forward in modules.items():
        traced = torch.jit.trace(forward, torch.zeros(2, dtype=torch.float64))
        traced.save(str(folder / f"{name}.pt"))

    version = os.environ["GOTCH_VERSION"]
    dialect = DIALECTS[version]
    (folder / "main.go").write_text(PROGRAM % {"calls": CALLS, **dialect})
    (folder / "go.mod").write_text(
        f"module repro\ngo 1.20\nrequire github.com/sugarme/gotch {version}\n"
    )
    subprocess.run(["go", "mod", "tidy"], cwd=folder, check=True)
    subprocess.run(["go", "mod", "vendor"], cwd=folder, check=True)
    # This file holds only compiler flags, which link CUDA; the ones below take their place.
    (folder / "vendor/github.com/sugarme/gotch/libtch/lib.go").unlink()
    libtorch = Path(torch.__file__).parent
    flags = {
        "CGO_CFLAGS": ["-O0"],
        "CGO_CXXFLAGS": [
            "-O0",
            f"-std={dialect['std']}",
            f"-D_GLIBCXX_USE_CXX11_ABI={torch.compiled_with_cxx11_abi():d}",
            f"-I{libtorch}/include",
            f"-I{libtorch}/include/torch/csrc/api/include",
        ],
        "CGO_LDFLAGS": [f"-L{libtorch}/lib", f"-Wl,-rpath,{libtorch}/lib", "-ltorch_cpu", "-lc10"],
    }
    env = {**os.environ, **{name: shlex.join(words) for name, words in flags.items()}}
    subprocess.run(["go", "build", "-mod=vendor", "-o", "repro"], cwd=folder, env=env, check=True)


def check_outputs(module, count):
    folder = Path(os.environ["JAXBUGS_BUILD_DIR"])
    run = subprocess.run(
        [folder / "repro", folder / f"{module}.pt"],
        env={**os.environ, "GOTCH_CACHE": os.getcwd()},  # else gotch makes a folder in HOME
        capture_output=True,
        errors="replace",
        check=False,
    )
    if run.returncode != 0:
        cause = run.stderr.partition("\ngoroutine ")[0]  # the rest is stack dumps
        raise ProgramDied(f"exit code {run.returncode}\n{cause.strip()}")
    lines = run.stdout.splitlines()
    assert len(lines) == CALLS, f"{len(lines)} results from {CALLS} calls"
    for call, line in enumerate(lines):
        expected = [x + n for n in range(1, count + 1) for x in (call, 0.5)]
        assert json.loads(line) == expected, f"call {call} gave {line}, not {expected}"


def test_four_outputs():
    check_outputs("four", 4)


def test_three_outputs():
    check_outputs("three", 3)


def test_four_outputs_stacked():
    check_outputs("stacked", 4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as build_folder:
        os.environ.update(GOTCH_VERSION="v0.7.0", JAXBUGS_BUILD_DIR=build_folder)
        build()
        test_four_outputs()
