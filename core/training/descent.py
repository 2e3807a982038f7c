"""L-BFGS, for a few hundred smooth parameters. scipy's would add 120 MB to every installation."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from core.support.arrays import Floats

_MEMORY = 10
_RETREATS = 6
_SETTLED = 3e-4
"""The relative fall in the loss below which a further step is not worth its time."""


def descend(
    loss_and_gradient: Callable[[Floats], tuple[float, Floats]], point: Floats, curvature: Floats, steps: int
) -> Iterator[tuple[Floats, float]]:
    """Yield the start, then each better point, with its loss. `curvature` guesses the Hessian's diagonal."""
    loss, gradient = loss_and_gradient(point)
    yield point, loss
    history: deque[tuple[Floats, Floats]] = deque(maxlen=_MEMORY)
    for _ in range(steps):
        move = -_newton_step(gradient, curvature, history)
        move /= max(1, np.abs(move).max() * (1 if history else 2))
        for _ in range(_RETREATS):
            new_loss, new_gradient = loss_and_gradient(point + move)
            if new_loss < loss:
                break
            move /= 3
        else:
            return
        if move @ (new_gradient - gradient) > 1e-10:
            history.append((move, new_gradient - gradient))
        settled = loss - new_loss < _SETTLED * loss and len(history) > 3
        point, loss, gradient = point + move, new_loss, new_gradient
        yield point, loss
        if settled:
            return


def _newton_step(gradient: Floats, curvature: Floats, history: deque[tuple[Floats, Floats]]) -> Floats:
    step, sizes = gradient.copy(), []
    for move, change in reversed(history):
        sizes.append(move @ step / (move @ change))
        step -= sizes[-1] * change
    step /= curvature
    if history:
        move, change = history[-1]
        step *= move @ change / (change @ (change / curvature))
    for (move, change), size in zip(history, reversed(sizes), strict=True):
        step += move * (size - change @ step / (move @ change))
    return step
