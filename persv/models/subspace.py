"""Eigenchannels: the directions in which one voice's mixture means move from recording to recording."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from persv.arrays import Floats

BLOCK = 1024  # sessions at a time


@dataclass(frozen=True)
class Subspace:
    """Under it, a session's offsets are occupancy · (basis @ channel) plus unit noise, with channel ~ N(0, I)."""

    basis: Floats  # (components, dimensions, rank)

    def posterior(self, occupancy: Floats, offsets: Floats) -> tuple[Floats, Floats]:
        """Of the channel, for sessions (sessions, components[, dimensions]): its precision, and precision @ mean."""
        rank = self.basis.shape[2]
        precision = (occupancy @ self._products).reshape(-1, rank, rank) + np.eye(rank, dtype=np.float32)
        return precision, offsets.reshape(len(offsets), -1) @ self._flat

    def remove(self, occupancy: Floats, offsets: Floats) -> Floats:
        """One session's offsets (components, dimensions), less those of its most likely channel."""
        precision, pull = self.posterior(occupancy[None], offsets[None])
        channel = np.linalg.solve(precision[0], pull[0])
        return offsets - occupancy[:, None] * (self._flat @ channel).reshape(offsets.shape)

    @cached_property
    def _flat(self) -> Floats:
        return self.basis.reshape(-1, self.basis.shape[2]).astype(np.float32)

    @cached_property
    def _products(self) -> Floats:
        basis = self._flat.reshape(self.basis.shape)
        return (basis.transpose(0, 2, 1) @ basis).reshape(len(basis), -1)


def learn(occupancy: Floats, offsets: Floats, rank: int, iterations: int, rng: np.random.Generator) -> Subspace:
    """Factor analysis by EM, on sessions from which each speaker's own mean has been taken."""
    sessions, components, dimensions = offsets.shape
    flat = offsets.reshape(sessions, -1)
    leading = flat.T @ (flat @ (flat.T @ rng.standard_normal((sessions, rank), np.float32)))
    subspace = Subspace(3 * np.linalg.qr(leading)[0].reshape(components, dimensions, rank))
    for _ in range(iterations):
        weighted = np.tile(1e-2 * np.eye(rank, dtype=np.float32), (components, 1, 1))
        correlation, spread = np.zeros((flat.shape[1], rank), np.float32), np.zeros((rank, rank), np.float32)
        for block in (slice(start, start + BLOCK) for start in range(0, sessions, BLOCK)):
            precision, pull = subspace.posterior(occupancy[block], offsets[block])
            covariance = np.linalg.inv(precision)
            channels = covariance @ pull[:, :, None]
            moments = covariance + channels * channels.transpose(0, 2, 1)
            weighted += (occupancy[block].T @ moments.reshape(len(moments), -1)).reshape(weighted.shape)
            correlation += flat[block].T @ channels[:, :, 0]
            spread += moments.sum(axis=0) / sessions
        basis = correlation.reshape(components, dimensions, rank) @ np.linalg.inv(weighted)
        subspace = Subspace(basis @ np.linalg.cholesky(spread))  # so that channels are N(0, I) again
    return subspace
