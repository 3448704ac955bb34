"""Programs that leak nothing, many of them a small step away from one that does."""

import contextlib
import functools
import gc
import threading
import weakref

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

LOG = []
ONES = np.ones(2, "float32")


class Layer(eqx.Module):
    weight: jax.Array

    def __call__(self, x):
        return (self.weight * x).sum()


class Node:
    pass


def jit_dict():
    assert jax.jit(lambda params: params["w"].sum())({"w": ONES}) == 2


def jit_with_the_checker_on():
    with jax.checking_leaks():
        assert jax.jit(jnp.sum)(ONES) == 2


def jit_of_grad():
    assert jax.jit(jax.grad(lambda x: x * x))(3.0) == 6


def grad_with_auxiliary_output():
    LOG.append(jax.grad(lambda x: (x * x, {"x": x}), has_aux=True)(3.0))


def vjp_kept_for_later():
    LOG.append(jax.vjp(lambda x: x * x, 3.0)[1])
    assert LOG[0](1.0) == (6,)


def jvp():
    assert jax.jvp(lambda x: x * x, (3.0,), (1.0,)) == (9, 6)


def vmap_result_kept():
    LOG.append(jax.vmap(lambda x: x + 1)(ONES))


def scan_under_grad():
    def power(x):
        return lax.scan(lambda carry, _: (carry * x, None), 1.0, None, length=2)[0]

    assert jax.jit(jax.grad(power))(3.0) == 6


def while_loop_over_an_outer_tracer():
    def count_to(limit):
        return lax.while_loop(lambda count: count < limit, lambda count: count + 1, 0)

    assert jax.jit(count_to)(3) == 3


def cond_under_vmap():
    def clip(x):
        return lax.cond(x > 0, lambda: x, lambda: -x)

    assert jax.jit(jax.vmap(clip))(-ONES)[0] == 1


def equinox_module():
    gradient = eqx.filter_jit(eqx.filter_grad(lambda layer: layer(ONES)))(Layer(ONES))
    assert gradient.weight[0] == 1


def custom_vjp():
    @jax.custom_vjp
    def double(x):
        return 2 * x

    double.defvjp(lambda x: (2 * x, x), lambda _, cotangent: (2 * cotangent,))
    assert jax.jit(jax.grad(double))(1.0) == 2


def checkpoint():
    assert jax.jit(jax.grad(jax.checkpoint(lambda x: x * x)))(3.0) == 6


def stored_and_taken_back():
    def step(x):
        LOG.append(x)
        return LOG.pop()

    jax.jit(step)(ONES)


def only_the_shape_is_stored():
    jax.jit(lambda x: LOG.append((x.shape, x.dtype)))(ONES)


def garbage_cycle():
    def step(x):
        node = Node()
        node.itself, node.value = node, x
        return x

    jax.jit(step)(ONES)


def outer_tracer_held_during_an_inner_trace():
    def outer(x):
        held = [x]
        return jax.jit(lambda y: y + held[0])(1.0)

    jax.jit(outer)(ONES)


def caught_exception():
    with contextlib.suppress(jax.errors.ConcretizationTypeError):
        jax.jit(lambda x: 1 if x > 0 else 0)(1.0)


def callback_stores_values():
    jax.jit(lambda x: jax.debug.callback(LOG.append, x))(ONES)
    jax.effects_barrier()
    assert len(LOG) == 1


def memoised_numpy_constant():
    table = functools.lru_cache(np.arange)
    jax.jit(lambda x: x + table(2))(ONES)


def in_a_thread():
    thread = threading.Thread(target=jax.jit(jnp.sum), args=(ONES,))
    thread.start()
    thread.join()


def watcher_keeps_no_tracer_alive():
    def step(x):
        doubled = x * 2
        LOG.extend([weakref.ref(x), weakref.ref(doubled)])
        return doubled.sum()

    for transformation in (jax.jit, jax.grad, jax.vmap):
        transformation(step)(ONES)
    gc.collect()
    assert [reference() for reference in LOG] == [None] * 6
