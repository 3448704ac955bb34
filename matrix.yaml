# The default profile: what `nox -s matrix` runs.
jax: [0.4.34, 0.7.2, latest]
backends: [cpu, gpu]
# These start first, and run on all the columns above, as does a case that is named.
first: [brax_395, diffrax_512, jax_13369]
# Each other case runs on `latest`. For a cell left out, the page shows the kept evidence.
choose_from: full
# So many, the most important, also run on a column above that shows their bug or their fix.
most_important: 12
# No workarounds, and a control only where a bug scenario fails.
lean: true

profiles:
  # One release of every minor series (`latest` is the newest), and each case as it was reported.
  full:
    jax: [0.4.13, 0.4.34, 0.5.3, 0.6.2, 0.7.2, 0.8.3, 0.9.2, 0.10.2, 0.11.2, latest, reported, own]

  # What one GPU gets through in a night, a scenario at a time.
  gpu:
    jax: [0.4.34, 0.7.2, latest]

  # `full`, and what is not released yet.
  nightly:
    jax:
      - 0.4.13
      - 0.4.34
      - 0.5.3
      - 0.6.2
      - 0.7.2
      - 0.8.3
      - 0.9.2
      - 0.10.2
      - 0.11.2
      - latest
      - reported
      - own
      - name: nightly
        jax: latest
        pre: true
        # Its index may not say which Pythons a build needs.
        python: "3.12"
        index: https://us-python.pkg.dev/ml-oss-artifacts-published/jax-public-nightly-artifacts-registry/simple/
      - name: equinox-main
        jax: latest
        with: [git+https://github.com/patrick-kidger/equinox@main]
        cases: [equinox_*, diffrax_*, lineax_*, optimistix_*]
      - name: diffrax-main
        jax: latest
        with: [git+https://github.com/patrick-kidger/diffrax@main]
        cases: [diffrax_*]
      - name: brax-main
        jax: latest
        with: [git+https://github.com/google/brax@main]
        cases: [brax_*]

# The libraries whose own tests `nox -s downstream` runs. Without a repository, the tests come from
# the release's source archive.
downstream:
  - name: equinox
    repository: https://github.com/patrick-kidger/equinox
    tests: [tests/test_ad.py, tests/test_jit.py, tests/test_vmap.py, tests/test_module.py, tests/test_primitive.py]
  - name: diffrax
    repository: https://github.com/patrick-kidger/diffrax
    tests: [test/test_step_to.py, test/test_term.py, test/test_interpolation.py, test/test_misc.py]
  - name: jaxopt
    repository: https://github.com/google/jaxopt
    tag: jaxopt-v{version}
    tests: [tests/implicit_diff_test.py, tests/linear_solve_test.py, tests/loop_test.py, tests/tree_util_test.py]
  - name: brax
    tests: [brax/math_test.py, brax/base_test.py, brax/scan_test.py, brax/io/mjcf_test.py]
  - name: flax
    tests: [tests/struct_test.py, tests/linen/linen_activation_test.py, tests/nnx/state_test.py, tests/nnx/variable_test.py]
    # It declares TensorFlow and PyTorch, which these tests do not import.
    test_deps: false
  - name: optax
    tests: [optax/tree_utils, optax/_src/numerics_test.py, optax/_src/update_test.py]
  - name: chex
    tests: [chex/_src/asserts_test.py, chex/_src/dataclass_test.py]
  - name: lineax
    repository: https://github.com/patrick-kidger/lineax
    tests: [tests/test_solve.py, tests/test_norm.py]
