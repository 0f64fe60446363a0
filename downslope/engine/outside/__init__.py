"""Other libraries' optimizers and models, and paths that were recorded elsewhere.

`rules` makes a runner's optimizer of a class or a factory, whose steps `in_torch` or `in_optax`
takes. Those two and `models` import their libraries, so they are themselves imported when used.
"""
