"""Rules that solve with the Hessian."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from .base import (
    CURVATURE,
    GRADIENT,
    N_,
    Array,
    Demo,
    Dial,
    Number,
    Objective,
    Optimizer,
    Paper,
    State,
    Step,
    dot,
    rival,
)
from .eigen import eigen

HESSIAN = r"$H = \nabla^2 f($at)"


@dataclass(frozen=True)
class Newton(Optimizer):
    """Along each eigenvector of the Hessian, step by the slope over the curvature."""

    name = "newton"
    title = N_("Newton")
    family = CURVATURE
    fits_networks = False

    damping: Annotated[Number, Dial(N_("Damping"), r"\alpha", (0, 1e9), (1e-3, 1000), "log")] = 0.0

    def curvatures(self, eigenvalues: Array) -> Array:
        return eigenvalues + self.damping

    def step(self, f: Objective, p: Array, state: State, t: int) -> Step:
        g, hessian = f.grad(p), f.hess(p)
        eigenvalues, eigenvectors = eigen(hessian)
        curvatures = self.curvatures(eigenvalues)
        is_flat = np.abs(curvatures) <= 1e-14 * np.abs(curvatures).max(axis=0)
        move = np.zeros_like(p)
        for direction, curvature, skipped in zip(eigenvectors, curvatures, is_flat, strict=True):
            move = move - np.where(skipped, 0, dot(direction, g) / curvature) * direction
        events = {
            N_(
                "The Hessian is singular, so the step leaves out the direction with no curvature. "
                "Damping helps."
            ): is_flat.any(axis=0),
            N_("The curvature is negative in some direction, so the step goes uphill there."): (
                (curvatures < 0) & ~is_flat
            ).any(axis=0),
        }
        absolute = sum(
            np.abs(value) * v[:, None] * v
            for value, v in zip(eigenvalues, eigenvectors, strict=True)
        )
        return Step(
            {N_("Newton step"): move}, state, {"g": g, "H": hessian, "A": absolute}, events=events
        )

    idea = N_("Fit a quadratic, and jump to where its slope is zero, even if that is a saddle.")
    paper = Paper(
        "Nocedal and Wright (2006), Numerical Optimization, chapter 3",
        "https://doi.org/10.1007/978-0-387-40065-5",
    )
    shines = Demo("rosenbrock", {}, rival("bfgs"), steps=60)
    fails = Demo("saddle", {}, rival("saddle-free-newton"), start=[0.5, -0.05], steps=20)

    def rule(self) -> list[str]:
        return [GRADIENT, HESSIAN, r"$p = $old_p - \left($H + $damping * I\right)^{-1} $g"]


@dataclass(frozen=True)
class SaddleFreeNewton(Newton):
    name = "saddle-free-newton"
    title = N_("Saddle-free Newton")

    def curvatures(self, eigenvalues: Array) -> Array:
        return np.add(np.abs(eigenvalues), self.damping)

    idea = N_(
        "Newton's method with every curvature made positive, so that saddles repel instead of "
        "attract."
    )
    paper = Paper(
        "Dauphin and others (2014), Identifying and Attacking the Saddle Point Problem in "
        "High-dimensional Non-convex Optimization",
        "https://arxiv.org/abs/1406.2572",
    )
    shines = Demo("saddle", {}, rival("newton"), start=[0.5, -0.05], steps=20)
    fails = Demo("crease", {}, rival("sgd", 0.05))

    def rule(self) -> list[str]:
        absolute = r"$A = V |\Lambda| V^\top \text{ : } V \Lambda V^\top = $H"
        return [
            GRADIENT,
            HESSIAN,
            absolute,
            r"$p = $old_p - \left($A + $damping * I\right)^{-1} $g",
        ]
