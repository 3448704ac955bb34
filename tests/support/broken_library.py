"""A library whose bug is in one release, and a long script that meets it."""

GOOD = "def half(x): return x / 2\ndef check(x): raise ValueError('bad shape')\n"
BAD = (
    "def half(x):\n    if x > 1: raise ValueError('bad shape')\n    return x\n"
    "def check(x): raise ValueError('bad shape')\n"
)
LONG = """
import os, jax
import lib
def unused(): import json
def step(x, rate):
    print("step")
    return lib.half(x) * rate
total = 0
for n in range(3):
    total += n
value = step(40, 0.1)
lib.check(value)
"""
ON_BAD = ("--jax", "0.6.0", "--yes")


def add_broken_library(project):
    """`lib` 2.1 is broken, in the era of jax 0.6.0."""
    for version, month, code in (("1.1", "01", GOOD), ("2.1", "04", BAD), ("3.1", "07", GOOD)):
        project.index.publish("lib", version, f"2025-{month}-21", code=code)
    project.write("long.py", LONG.replace("lib.check(value)\n", ""))
