"""The curvatures of a Hessian, and their directions."""

import numpy as np

from .base import Array


def eigen(hessian: Array) -> tuple[Array, Array]:
    """Eigenvalues in no set order, and their eigenvectors as rows, with any batch axis last.

    NaN in gives NaN out. Up to 2 × 2 it is plain arithmetic, which can be recorded.
    """
    is_finite = np.isfinite(hessian).all(axis=(0, 1))
    hessian = np.where(is_finite, hessian, 0)
    if len(hessian) == 1:
        values, vectors = hessian[0], np.ones_like(hessian)
    elif len(hessian) == 2:
        values, vectors = _by_one_rotation(hessian[0, 0], hessian[0, 1], hessian[1, 1])
    else:
        values, vectors = (each.T for each in np.linalg.eigh(hessian.T))
    return np.where(is_finite, values, np.nan), vectors


def _by_one_rotation(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """Jacobi's: turn the axes by the least angle that makes [[a, b], [b, c]] diagonal."""
    cot = (c - a) / (2 * b)  # of twice the angle
    tan = np.where(cot < 0, -1, 1) / (np.abs(cot) + np.sqrt(1 + cot * cot))
    tan = np.where(b == 0, 0, tan)
    cos = 1 / np.sqrt(1 + tan * tan)
    sin = tan * cos
    values = np.stack([a - tan * b, c + tan * b])
    return values, np.stack([np.stack([cos, -sin]), np.stack([sin, cos])])
