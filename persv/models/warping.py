"""Dynamic time warping: how alike two sequences are when their pace may differ."""

from collections.abc import Sequence

import numpy as np

from persv.arrays import Floats


def warped_distances(query: Floats, templates: Sequence[Floats]) -> Floats:
    """The mean cosine distance along the best path, to each template. Rows are unit vectors.

    Every step of both sequences is paid for once, so a part of a template is not a match for it.
    """
    lengths = np.array([len(template) for template in templates])
    costs = np.zeros((len(query), len(templates), lengths.max()), np.float32)
    costs[:, np.arange(lengths.max()) < lengths[:, None]] = 1 - query @ np.concatenate(templates).T
    running = np.cumsum(costs, axis=2)
    best = running[0] + costs[0, :, :1]
    for cost, run in zip(costs[1:], running[1:], strict=True):
        entering = best + cost
        np.minimum(entering[:, 1:], best[:, :-1] + 2 * cost[:, 1:], out=entering[:, 1:])
        best = np.minimum.accumulate(entering - run, axis=1) + run  # then any number of steps along the template
    return best[np.arange(len(templates)), lengths - 1] / (len(query) + lengths)
