"""How often a point with no slope is a minimum, if its Hessian is drawn at random."""

from functools import cache

import numpy as np

from downslope.optimizers import Array

DIMENSIONS = np.arange(1, 7)
TRIALS = 100_000


@cache
def share_of_minima() -> Array:
    """How often a symmetric Gaussian matrix has only positive eigenvalues, in each dimension."""
    rng = np.random.default_rng(0)
    shares = []
    for size in DIMENSIONS:
        halves = rng.standard_normal((TRIALS, size, size), dtype=np.float32)
        hessians = halves + halves.swapaxes(1, 2)
        candidates = hessians[(np.einsum("nii->ni", hessians) > 0).all(axis=1)]  # no others can be
        shares.append(np.sum(np.linalg.eigvalsh(candidates)[:, 0] > 0) / TRIALS)
    return np.array(shares)
