from harness.intake.controls import derived_controls


def test_controls_do_without_the_trigger():
    code = "import jax\nf = jax.jit(jax.vmap(abs))\nf(good)\nf(bad)\n"
    controls = {extra.name: extra for extra in derived_controls(code, {"A": "1"}, 3)}
    assert controls["test_without_the_variables"].variables == {}
    assert controls["test_the_part_that_works"].code.endswith("f(good)\n")
    assert controls["test_without_jit"].variables == {"A": "1", "JAX_DISABLE_JIT": "1"}
    assert "jax.jit(looped(abs))" in controls["test_without_vmap"].code
