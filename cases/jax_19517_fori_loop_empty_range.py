# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-02-06T23:17:32Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/19517"
# tags = ["internal-exception", "control-flow"]
# apis = ["jax.lax.fori_loop"]
# marks = ["argument unroll == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/3fc72d1f441e"
# reported = ["jax==0.4.23"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_no_step]
# role = "bug"
# requires = "jax>=0.4.22"
#
# [[tool.jaxbugs.scenarios.test_no_step.known_failures]]
# when = "jax<0.4.24"
# raises = "ZeroDivisionError"
# via = 'loops\.py:_scan_impl'
#
# [tool.jaxbugs.scenarios.test_one_step]
# role = "control"
# requires = "jax>=0.4.22"
# ///
"""`fori_loop` with `unroll=True` fails when its range is empty.

The number of steps to unroll at a time became zero. Like Python's `range`, the loop should run no
step and return its initial value.
"""

import jax


def check_sum_below(upper):
    got = jax.lax.fori_loop(0, upper, lambda i, total: total + i, 10, unroll=True)
    want = 10 + sum(range(upper))
    assert got == want, f"the sum is {got}, not {want}"


def test_no_step():
    check_sum_below(0)


def test_one_step():
    check_sum_below(1)


if __name__ == "__main__":
    test_no_step()
