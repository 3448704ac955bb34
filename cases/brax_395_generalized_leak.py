# /// script
# dependencies = ["brax", "jax", "jaxopt", "numpy", "typing-extensions"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-10-15T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/brax/issues/395"
# tags = ["tracer-leak"]
# apis = ["brax.generalized.pipeline", "brax.envs", "jaxopt.ProjectedGradient"]
# marks = ["with the leak checker"]
# trigger = "unusual"
# upstream = "open"
# same_as = "jaxopt_606_unrolled_line_search_leak"
# # The report gives no versions; these are the nearest to its date that can be installed.
# reported = ["jax==0.4.18", "brax==0.9.2"]  # inferred from a date
# pins = [
#   { when = "jax<0.4.20", require = ["mujoco<3"] },
#   { when = "jax>=0.12", require = ["mujoco<4", "mujoco-mjx<4"] },
# ]
#
# [tool.jaxbugs.scenarios.test_generalized_step]
# role = "bug"
# controls = ["test_positional_step"]
# known_failures = [
#   { raises = "Exception", match = 'Leaked trace', via = 'proximal_gradient\.py:_iter' },
# ]
#
# [tool.jaxbugs.scenarios.test_positional_step]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_generalized_step_jitted]
# role = "workaround"
# controls = ["test_positional_step"]
# known_failures = [
#   { raises = "Exception", match = 'Leaked trace', via = 'proximal_gradient\.py:_iter' },
# ]
#
# [tool.jaxbugs.scenarios.test_jaxopt_line_search]
# role = "bug"
# controls = ["test_jaxopt_fixed_step"]
# known_failures = [
#   { raises = "Exception", match = 'Leaked trace', via = 'proximal_gradient\.py:_iter' },
# ]
#
# [tool.jaxbugs.scenarios.test_jaxopt_fixed_step]
# role = "control"
# ///
"""A step of brax's generalized backend leaks a tracer from jaxopt's line search.

Under the leak checker, a humanoid that is dropped with no action should fall freely. The
positional backend does. The generalized one solves its constraints with jaxopt's
ProjectedGradient, whose line search leaks, and jitting the step as the maintainer advised does not
help. The last two scenarios show the same leak with jaxopt alone.
"""

import jax
import jax.numpy as jnp
import numpy as np


def height_of_center_of_mass(env, state):
    inertia, links = env.sys.link.inertia, state.pipeline_state.x
    w, x, y, z = np.asarray(links.rot, float).T
    upward = np.stack([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)], axis=1)
    heights = np.asarray(links.pos)[:, 2] + (upward * np.asarray(inertia.transform.pos)).sum(axis=1)
    return np.average(heights, weights=np.asarray(inertia.mass))


def check_free_fall(backend, wrap=lambda step: step):
    from brax.envs.humanoid import Humanoid

    # Halves the time to compile. The leak is in tracing, which this does not touch.
    jax.config.update("jax_disable_most_optimizations", True)
    env = Humanoid(backend=backend, reset_noise_scale=0.0)
    # Outside the checker, which would make the reset take minutes and has nothing to find in it.
    start = jax.jit(env.reset)(jax.random.PRNGKey(0))
    with jax.checking_leaks():
        end = wrap(env.step)(start, jnp.zeros(env.action_size))
    fall = height_of_center_of_mass(env, start) - height_of_center_of_mass(env, end)
    want = 9.81 * float(env.dt) ** 2 / 2
    # A semi-implicit Euler scheme overshoots by one part in the number of substeps.
    assert want < fall < 1.25 * want, f"the humanoid fell {fall} m, not about {want} m"


def check_projection(stepsize):
    import jaxopt

    solver = jaxopt.ProjectedGradient(
        lambda x, target: jnp.sum((x - target) ** 2) / 2,
        jaxopt.projection.projection_non_negative,
        stepsize=stepsize,
        implicit_diff=False,
    )
    with jax.checking_leaks():
        solve = jax.jit(lambda target: solver.run(jnp.zeros(2), None, target).params)
        nearest = solve(np.array([2.0, -1.0]))
    np.testing.assert_allclose(nearest, [2.0, 0.0], atol=1e-2, err_msg="wrong projection")


def test_generalized_step():
    check_free_fall("generalized")


def test_positional_step():
    check_free_fall("positional")


def test_generalized_step_jitted():
    check_free_fall("generalized", wrap=jax.jit)


def test_jaxopt_line_search():
    # A step size of zero asks for the line search.
    check_projection(stepsize=0.0)


def test_jaxopt_fixed_step():
    check_projection(stepsize=1.0)


if __name__ == "__main__":
    test_generalized_step()
