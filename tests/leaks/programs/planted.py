"""Programs that each leak a tracer. A comment marks a line that a test expects to be named."""

import collections
import contextlib
import dataclasses
import functools
import sys
import threading

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

LOG = []
LAST = None
HOOKS = {}
ONES = np.ones(2, "float32")

Point = collections.namedtuple("Point", "x y")


@jax.tree_util.register_pytree_node_class
@dataclasses.dataclass
class State:
    position: jax.Array
    velocity: jax.Array

    def tree_flatten(self):
        return (self.position, self.velocity), None

    @classmethod
    def tree_unflatten(cls, _, children):
        return cls(*children)


class Layer(eqx.Module):
    weight: jax.Array
    bias: jax.Array


class Network(eqx.Module):
    layers: list


class Recorder:
    shared = None

    def record(self, x):
        self.seen = x
        return x


class Slotted:
    __slots__ = ("kept",)


def log_argument(x):
    LOG.append(x)
    return x


def jit_dict():
    def step(params, x):
        LOG.append(params["layer"]["w"])
        return x

    jax.jit(step)({"layer": {"b": 1.0, "w": ONES}}, 1.0)


def jit_with_the_checker_on():
    with jax.checking_leaks():
        jax.jit(log_argument)(ONES)


def jit_keyword():
    def scale(x, *, factor):
        LOG.append(factor)
        return x

    jax.jit(scale)(1.0, factor=ONES)


def jit_intermediate():
    def step(x):
        doubled = x * 2  # doubled
        LOG.append(doubled)
        return x

    jax.jit(step)(ONES)


def jit_without_arguments():
    def initialise():
        LOG.append(jnp.zeros(3) + 1)  # zeros

    jax.jit(initialise)()


def jit_behind_a_decorator():
    def step(x):
        return log_argument(x)

    def timed(*args, **kwargs):
        return step(*args, **kwargs)

    jax.jit(timed)(ONES)


def grad_tuple():
    def loss(pair):
        global LAST
        LAST = pair[1]
        return pair[0]

    jax.grad(loss)((1.0, ONES))


def jit_of_grad():
    def loss(params):
        LOG.append(params["w"])
        return params["w"].sum()

    jax.jit(jax.grad(loss))({"w": ONES})


def vjp_named_tuple():
    def norm(point):
        HOOKS["y"] = point.y
        return point.x

    jax.vjp(norm, Point(1.0, ONES))


def grad_local():
    seen = []
    jax.grad(lambda x: seen.append(x) or x)(1.0)


def jvp_local():
    seen = []
    jax.jvp(lambda x: seen.append(x) or x, (ONES,), (ONES,))


def vmap_dataclass():
    def advance(state):
        Recorder.shared = state.velocity
        return state.position

    jax.vmap(advance)(State(ONES, np.ones((2, 3), "float32")))


def vmap_of_grad():
    def loss(weight, example):
        LOG.append(example)
        return weight

    jax.vmap(jax.grad(loss), (None, 0))(1.0, jnp.asarray(ONES))


def scan_carry():
    history = collections.deque()

    def body(carry, x):
        history.append(carry["total"])
        return carry, x

    lax.scan(body, {"total": ONES}, ONES)


def while_loop_closure():
    def body(count):
        HOOKS["report"] = lambda: count
        return count + 1

    lax.while_loop(lambda count: count < 2, body, 0)


def cond_slot():
    box = Slotted()

    def on_true(x):
        box.kept = x
        return x

    lax.cond(True, on_true, lambda x: x, ONES)


def equinox_module():
    def forward(model, x):
        LOG.append(model.layers[1].bias)
        return x

    eqx.filter_jit(forward)(Network([Layer(ONES, ONES), Layer(ONES, ONES)]), ONES)


def equinox_grad():
    def loss(layer):
        LOG.append(layer.weight)
        return layer.weight.sum()

    eqx.filter_grad(loss)(Layer(jnp.asarray(ONES), jnp.asarray(ONES)))


def attribute_in_a_cell():
    """The shape of program on which JAX's own message ends in an `IndexError`."""
    recorder = Recorder()
    _ = (lambda: recorder) is None
    with jax.checking_leaks():
        jax.jit(recorder.record)(ONES)


def anonymous_tuples():
    def step(x):
        LOG.append(("step", (0, x)))

    jax.jit(step)(ONES)


def default_argument():
    def step(x):
        HOOKS["late"] = lambda value=x: value

    jax.jit(step)(ONES)


@functools.lru_cache
def table(size):
    return jnp.arange(size) * 2  # table


def memoised_constant():
    jax.jit(lambda x: x + table(2))(ONES)


def overwritten_later():
    recorder = Recorder()
    jax.jit(recorder.record)(ONES)
    recorder.seen = None


def in_a_thread():
    thread = threading.Thread(target=jax.jit(log_argument), args=(ONES,))
    thread.start()
    thread.join()


def before_an_exception():
    def step(x):
        LOG.append(x)
        raise ValueError

    with contextlib.suppress(ValueError):
        jax.jit(step)(ONES)


def used_after_leaking():
    jax.jit(log_argument)(ONES)
    jnp.sin(LOG[0])


def whole_pytree():
    jax.jit(log_argument)({"a": ONES, "b": ONES, "c": ONES})


def in_a_long_loop():
    for _ in range(30):
        jax.vmap(log_argument)(ONES)


def two_holders():
    def step(x, y):
        LOG.append(x)
        HOOKS["y"] = y

    jax.jit(step)(ONES, ONES)


def closure_as_static_argument():
    def step(x):
        def read():  # read
            return x

        return apply(read, 1.0)

    apply = jax.jit(lambda _, y: y, static_argnums=0)
    jax.jit(step)(ONES)


def library_object():
    def step(x):
        HOOKS["format"].kept = x

    HOOKS["format"] = np.vectorize(abs)
    jax.jit(step)(ONES)


def library_global():
    def step(x):
        np.typecodes["kept"] = x

    jax.jit(step)(ONES)


def object_array():
    boxes = np.empty(1, object)

    def step(x):
        boxes[0] = [x]

    jax.jit(step)(ONES)


def breakpoint_frames():
    @jax.jit
    def guard(x):
        lax.cond(x < 0, jax.debug.breakpoint, lambda: None)

    def step(x):
        guard(1.0)
        return x

    jax.make_jaxpr(step)(ONES)


def reads_the_stack():
    """A leak only where `f_locals` is a snapshot and JAX's frame deletes its tracers."""

    def step(x):
        frame = sys._getframe()
        while frame:
            len(frame.f_locals)
            frame = frame.f_back
        return x

    jax.jit(step)(ONES)
