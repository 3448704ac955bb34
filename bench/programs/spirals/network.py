"""A small residual network."""

import flax.linen as nn


class Block(nn.Module):
    width: int

    @nn.compact
    def __call__(self, x):
        hidden = nn.tanh(nn.Dense(self.width)(x))
        return x + nn.Dense(x.shape[-1])(hidden)


class Classifier(nn.Module):
    widths: tuple
    classes: int

    @nn.compact
    def __call__(self, x):
        x = nn.Dense(self.widths[0])(x)
        for width in self.widths:
            x = Block(width)(x)
        return nn.Dense(self.classes)(nn.tanh(x))
