"""Vectors that are compared by their cosine."""

import numpy as np

from persv.arrays import Floats


def unit_length(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
