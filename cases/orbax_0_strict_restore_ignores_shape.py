# /// script
# dependencies = ["jax", "numpy", "orbax-checkpoint"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-03-12T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/orbax/commit/ac8283d62f06"
# tags = ["silent-wrong"]
# apis = ["orbax.checkpoint.ArrayRestoreArgs"]
# marks = ["argument sharding or mesh"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/orbax/commit/ac8283d62f06"
# reported = ["jax==0.9.1", "orbax-checkpoint==0.11.33"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_shape_in_the_target]
# role = "bug"
# requires = "orbax-checkpoint>=0.9.0"
#
# [[tool.jaxbugs.scenarios.test_shape_in_the_target.known_failures]]
# when = "orbax-checkpoint<0.11.35"
# raises = "AssertionError"
# match = 'shape \(4,\) was restored into a target of shape \(2,\)'
#
# [tool.jaxbugs.scenarios.test_shape_in_the_arguments]
# role = "control"
# requires = "orbax-checkpoint>=0.9.0"
# ///
"""A strict restore accepts a stored array whose shape is not that of its target.

The shape was checked only if `ArrayRestoreArgs` repeated it, so the checkpoint of another model
loaded without a word. The restore should be refused.
"""

import tempfile

import jax.numpy as jnp
import orbax.checkpoint as ocp

TARGET = jnp.zeros(2)


def check_refused(restore_args):
    with tempfile.TemporaryDirectory() as folder:
        checkpointer = ocp.PyTreeCheckpointer()
        checkpointer.save(f"{folder}/state", {"bias": jnp.ones(4)})
        args = ocp.args.PyTreeRestore({"bias": TARGET}, restore_args={"bias": restore_args})
        try:
            got = checkpointer.restore(f"{folder}/state", args=args)["bias"]
        except ValueError as error:
            assert "not compatible with the stored shape" in str(error), error
            return
    raise AssertionError(f"shape {got.shape} was restored into a target of shape {TARGET.shape}")


def test_shape_in_the_target():
    check_refused(ocp.ArrayRestoreArgs(sharding=TARGET.sharding, strict=True))


def test_shape_in_the_arguments():
    check_refused(ocp.ArrayRestoreArgs(sharding=TARGET.sharding, global_shape=(2,), strict=True))


if __name__ == "__main__":
    test_shape_in_the_target()
