"""A small residual time-delay network, small enough to train and to run in numpy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats


@dataclass(frozen=True)
class Network:
    """A projection, then residual layers that each see frames t - d, t and t + d, then a linear output."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    dilations: tuple[int, ...]

    @classmethod
    def random(
        cls, inputs: int, width: int, dilations: Sequence[int], outputs: int, rng: np.random.Generator
    ) -> "Network":
        shapes = [(inputs, width), *[(3 * width, width)] * len(dilations), (width, outputs)]
        weights = tuple(rng.normal(0, 0.6 * rows**-0.5, (rows, columns)).astype(np.float32) for rows, columns in shapes)
        return cls(weights, tuple(np.zeros(columns, np.float32) for _, columns in shapes), tuple(dilations))

    def __call__(self, frames: Floats, tape: list[Floats] | None = None) -> Floats:
        """(frames, inputs) to (frames, outputs). `tape` collects what `gradients` needs."""
        hidden = np.maximum(frames @ self.weights[0] + self.biases[0], 0)
        if tape is not None:
            tape += [frames, hidden]
        for weights, biases, dilation in zip(self.weights[1:-1], self.biases[1:-1], self.dilations, strict=True):
            context = _context(hidden, dilation)
            change = context @ weights
            change += biases
            hidden = hidden + np.maximum(change, 0, out=change)
            if tape is not None:
                tape += [context, change]
        if tape is not None:
            tape.append(hidden)
        return hidden @ self.weights[-1] + self.biases[-1]

    def gradients(self, tape: list[Floats], slope: Floats) -> list[Floats]:
        """Back-propagate the loss's `slope` at the outputs to the weights, then the biases."""
        of_weights, of_biases = [tape.pop().T @ slope], [slope.sum(axis=0)]
        slope = slope @ self.weights[-1].T
        for layer in range(len(self.dilations), -1, -1):
            active = slope * (tape.pop() > 0)
            of_weights.append(tape.pop().T @ active)
            of_biases.append(active.sum(axis=0))
            if layer:
                dilation = self.dilations[layer - 1]
                before, now, after = np.split(active @ self.weights[layer].T, 3, axis=1)
                slope += now
                slope[:-dilation] += before[dilation:]
                slope[dilation:] += after[:-dilation]
        return of_weights[::-1] + of_biases[::-1]


class Adam:
    """Adam with decoupled weight decay, under a rate that warms up and then falls to zero. Updates in place."""

    def __init__(self, parameters: Sequence[Floats], rate: float, decay: float) -> None:
        self._parameters, self._rate, self._decay = parameters, rate, decay
        self._moments = [(np.zeros_like(array), np.zeros_like(array)) for array in parameters]
        self._steps = 0

    def step(self, gradients: Sequence[Floats], progress: float) -> None:
        self._steps += 1
        rate = self._rate * min(self._steps / 100, 1) * min(1.5 * (1 - progress), 1)
        debiased = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for array, gradient, (mean, square) in zip(self._parameters, gradients, self._moments, strict=True):
            gradient = gradient + 1e-15  # the moments of an idle unit would otherwise decay to slow subnormals
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            array *= 1 - rate * self._decay
            array -= debiased * mean / (np.sqrt(square) + 1e-8)


def _context(hidden: Floats, dilation: int) -> Floats:
    width = hidden.shape[1]
    context = np.zeros((len(hidden), 3 * width), hidden.dtype)
    context[dilation:, :width] = hidden[:-dilation]
    context[:, width : 2 * width] = hidden
    context[:-dilation, 2 * width :] = hidden[dilation:]
    return context
