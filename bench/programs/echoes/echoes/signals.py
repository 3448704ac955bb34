"""A made-up recording."""

import numpy as np


def pulse(width):
    time = np.linspace(-2, 2, width)
    return ((1 - 2 * time**2) * np.exp(-(time**2))).astype(np.float32)


def arrivals(length):
    """The last echo arrives as the recording ends."""
    return np.int32([5, 31, 58, 90, length - 7])


def recording(length, starts, shape):
    trace = np.random.default_rng(0).normal(0, 0.3, length + len(shape))
    for start in starts:
        trace[start : start + len(shape)] += shape
    return trace[:length].astype(np.float32)
