# /// script
# dependencies = ["jax", "numpy", "absl-py", "flatbuffers"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/24143"
# tags = ["internal-exception", "export"]
# apis = ["jax.export.export"]
# marks = ["uses serialize", "uses key"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/ce7dc8510481"
# reported = ["jax==0.4.34"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_typed_key]
# role = "bug"
# requires = "jax>=0.4.30"
#
# [[tool.jaxbugs.scenarios.test_typed_key.known_failures]]
# when = "jax<0.6.0"
# raises = "KeyError"
# match = 'key<fry>'
#
# [tool.jaxbugs.scenarios.test_raw_key]
# role = "control"
# requires = "jax>=0.4.30"
# ///
"""An exported function that takes a typed random key cannot be serialized.

The table of types had no entry for keys, so the lookup raised KeyError. It should be stored and
restored, as one that takes a key from `PRNGKey` is.
"""

import jax
from jax import export


def check_round_trip(key):
    draw = jax.jit(lambda key: jax.random.bits(key))
    restored = export.deserialize(export.export(draw)(key).serialize())
    assert restored.call(key) == draw(key)


def test_typed_key():
    check_round_trip(jax.random.key(0))


def test_raw_key():
    check_round_trip(jax.random.PRNGKey(0))


if __name__ == "__main__":
    test_typed_key()
