"""JAX's CUDA plugin: which ones a device can use, and the request that gives one's pins.

Whether a release has a plugin is for its own metadata to say, when that request is resolved.
"""

from collections.abc import Sequence
from dataclasses import replace

from packaging.version import Version

from harness.basics.errors import Unavailable
from harness.corpus.requirements import name_of, without
from harness.environments.model import Request, Resolution
from harness.processes.gpus import Gpu

# By JAX's extra, best first: the least driver and compute capability that its CUDA needs.
EXTRAS = {"cuda13": (580, 7.5), "cuda12": (525, 5.2)}
# The name of their lock file.
CUDA_LOCK = "cuda"
_FIRST_WITH_CUDNN_9 = Version("0.4.29")
# From about that release on, cuDNN cannot convolve on cards before Turing.
_FIRST_WITH_CUDNN_9_11, _TURING = Version("0.6.2"), 7.5
# Blackwell needs the ptxas of CUDA 12.8.
_FIRST_FOR_BLACKWELL, _BLACKWELL = Version("0.5.0"), 10.0


def usable_extras(gpus: Sequence[Gpu]) -> list[str]:
    """JAX's CUDA extras that every one of the devices can use, since any may get the scenario."""
    oldest = min(gpus, key=lambda gpu: gpu.capability)
    driver, capability = int(oldest.driver.partition(".")[0]), oldest.capability
    lowest_driver, lowest_capability = min(EXTRAS.values())
    if driver < lowest_driver:
        raise Unavailable(
            f"JAX's CUDA plugin needs driver {lowest_driver} or later, not {oldest.driver}"
        )
    if 0 < capability < lowest_capability:
        raise Unavailable(
            f"JAX's CUDA plugin needs compute capability {lowest_capability}, "
            f"and {oldest.name} has {capability}"
        )
    capability = capability or lowest_capability
    return [name for name, least in EXTRAS.items() if driver >= least[0] and capability >= least[1]]


def plugin_request(cpu: Request, extra: str, gpus: Sequence[Gpu] = ()) -> Request:
    """The request for a plugin's pins: one for all cases on a release, to share the download."""
    jax, limits = Version(cpu.jax), []
    for gpu in gpus:
        if gpu.capability >= _BLACKWELL and jax < _FIRST_FOR_BLACKWELL:
            raise Unavailable(f"the CUDA of jax {jax}'s era cannot compile for {gpu.name}")
    if jax < _FIRST_WITH_CUDNN_9:
        # jax 0.4.25 needs cuDNN 8, and does not say so.
        limits = ["nvidia-cudnn-cu12<9"]
    elif jax >= _FIRST_WITH_CUDNN_9_11 and any(0 < gpu.capability < _TURING for gpu in gpus):
        limits = ["nvidia-cudnn-cu12<9.11"]
    return Request(
        (f"jax[{extra}]=={cpu.jax}", *limits),
        jax=cpu.jax,
        moving=cpu.moving,
        index=cpu.index,
        pre=cpu.pre,
        plugin=extra,
    )


def lock_key(plugin: Request) -> str:
    return plugin.requirements[0]


def plugin_pins(pins: Sequence[str]) -> tuple[str, ...]:
    """What the plugin adds to a CPU environment, and its jaxlib, which may be another."""
    ours = ("jax-cuda", "jaxlib", "nvidia-", "cuda-")
    return tuple(pin for pin in pins if name_of(pin).startswith(ours))


def with_plugin(cpu: Resolution, plugin: Resolution) -> Resolution:
    rest = without(cpu.pins, map(name_of, plugin.pins))
    return replace(cpu, pins=tuple(sorted([*rest, *plugin.pins])))
