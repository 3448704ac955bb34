# /// script
# dependencies = ["jax[cpu]", "equinox", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-11-02T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/commit/8960b099e3ab"
# tags = ["silent-wrong"]
# apis = ["equinox.nn.MLP"]
# marks = ["argument activation", "uses PReLU"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/8960b099e3ab"
# reported = ["jax==0.4.19", "equinox==0.11.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_learnt_activation]
# role = "bug"
# requires = "equinox>=0.10.0"
#
# [[tool.jaxbugs.scenarios.test_learnt_activation.known_failures]]
# when = "equinox<0.11.2"
# raises = "AssertionError"
# match = 'the network has 27 parameters, not 32'
#
# [tool.jaxbugs.scenarios.test_fixed_activation]
# role = "control"
# requires = "equinox>=0.10.0"
# ///
"""An MLP with a learnt activation has one set of its weights for all neurons of all layers.

Two hidden layers of three neurons should learn six PReLU slopes, beside the linear layers' weights.
"""

import equinox as eqx
import jax

WEIGHTS_AND_BIASES = (1 * 3 + 3) + (3 * 3 + 3) + (3 * 2 + 2)


def check_parameters(activation, slopes):
    network = eqx.nn.MLP(1, 2, 3, 2, activation=activation, key=jax.random.PRNGKey(0))
    got = sum(leaf.size for leaf in jax.tree_util.tree_leaves(eqx.filter(network, eqx.is_array)))
    expected = WEIGHTS_AND_BIASES + slopes
    assert got == expected, f"the network has {got} parameters, not {expected}"


def test_learnt_activation():
    check_parameters(eqx.nn.PReLU(), slopes=6)


def test_fixed_activation():
    check_parameters(jax.nn.leaky_relu, slopes=0)


if __name__ == "__main__":
    test_learnt_activation()
