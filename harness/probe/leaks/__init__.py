"""Find the tracers that outlive their trace, and say what they are and who holds them.

This package runs inside the environment under test: standard library only, Python 3.7 syntax.

    hooks      attaches to JAX when it is imported
    tracers    remembers, weakly, each trace and where each of its tracers was made
    naming     learns the traced function and its arguments' names as it is called
    roots      lists the names that a chain of references may start from
    holders    finds the shortest chain from such a name, or from native code, to each tracer
    chains     spells a chain, and `blame` decides whose it is
    detector   checks each trace as it ends, and groups the leaked tracers by holder
"""

from .session import watch

__all__ = ["watch"]
