"""Points on three noisy spirals."""

import numpy as np


def spirals(count, seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 3, count)
    radius = rng.uniform(0.1, 1, count)
    angle = 4 * radius + 2 * np.pi * labels / 3 + 0.3 * rng.normal(size=count)
    points = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)
    return points.astype(np.float32), labels.astype(np.int32)


def batches(points, labels, size):
    """Endless, and shuffled anew for each epoch."""
    rng = np.random.default_rng(2)
    while True:
        order = rng.permutation(len(points))
        for start in range(0, len(order) - size + 1, size):
            chosen = order[start : start + size]
            yield points[chosen], labels[chosen]
