"""Anderson's way to speed up a slow iteration x ← x + step(x)."""

import numpy as np

from efviz.numerics.arrays import Array


class Anderson:
    """Finds the mix of the recent points whose steps most nearly cancel, and steps from there."""

    def __init__(self, size: int, *, memory: int) -> None:
        self._step_changes, self._end_changes = np.empty((2, memory, size))
        self._products = np.empty((memory, memory))
        self.forget()

    def forget(self) -> None:
        self._previous: tuple[Array, Array] | None = None
        self._count = 0

    def extrapolate(self, point: Array, step: Array) -> Array:
        """The next point. With nothing remembered it is `point + step`."""
        end = point + step
        previous, self._previous = self._previous, (step, end)
        if previous is None:
            return end
        newest = self._count % len(self._products)
        self._count += 1
        self._step_changes[newest], self._end_changes[newest] = (
            step - previous[0],
            end - previous[1],
        )
        changes = self._step_changes[: self._count]
        products = self._products[: self._count, : self._count]
        products[newest] = products[:, newest] = changes @ changes[newest]
        # Successive steps are nearly parallel, so the least squares need a little ridge.
        ridge = np.diag(1e-10 * products.diagonal() + 1e-300)
        mix = np.linalg.solve(products + ridge, changes @ step)
        return end - mix @ self._end_changes[: self._count]
