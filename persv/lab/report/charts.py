"""DET curves and score distributions, as SVG. This file places things, and the templates draw them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from persv.arrays import Floats
from persv.lab.report.rendering import render
from persv.models.error_rates import Ranking

LEFT, RIGHT, TOP, BOTTOM = 52, 388, 12, 312  # of the plot, in a drawing 400 wide
RATE_TICKS = (1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95)
COLOURS = ("#0b5cad", "#d55e00", "#009e73", "#a8468a", "#7a6a00")  # apart for the colour-blind too
DASHES = ("none", "7 3", "2 3", "9 3 2 3")
BINS = 48

Scale = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Line:
    name: str
    points: str
    colour: str
    dashes: str = "none"


def det_chart(
    rankings: Mapping[str, Ranking],
    band: tuple[Floats, Floats, Floats] | None = None,
    door: tuple[float, float] | None = None,
    title: str = "",
) -> str:
    """The first curve stands out. `band` is false accept rates, with its lowest and highest false rejects at each.

    `door` marks one pair of false accepts and false rejects.
    """
    first = next(iter(rankings.values()))
    worst = max([2 * ranking.equal_error_rate() for ranking in rankings.values()] + list(door or ()))
    highest = 0.5 if worst < 0.5 else RATE_TICKS[-1]
    x, x_ticks = _rate_axis(first.impostors.sum(), highest, LEFT, RIGHT)
    y, y_ticks = _rate_axis(first.targets.sum(), highest, BOTTOM, TOP)
    lines = [
        Line(
            name,
            _points(x(ranking.trade_off[0]), y(ranking.trade_off[1])),
            COLOURS[n % len(COLOURS)],
            DASHES[n % len(DASHES)],
        )
        for n, (name, ranking) in enumerate(rankings.items())
    ]
    equal = np.array([max(x_ticks[0], y_ticks[0]), highest])
    return _draw(
        "det.svg",
        title=title,
        lines=lines,
        x_ticks=[(f"{100 * tick:g}", x(np.array(tick))) for tick in x_ticks],
        y_ticks=[(f"{100 * tick:g}", y(np.array(tick))) for tick in y_ticks],
        diagonal=_points(x(equal), y(equal)),
        band=band and _points(x(np.r_[band[0], band[0][::-1]]), y(np.r_[band[1], band[2][::-1]])),
        door=door and (x(np.array(door[0])), y(np.array(door[1]))),
    )


def score_chart(scores: Mapping[str, tuple[Floats, str]], thresholds: Sequence[float]) -> str:
    """A histogram, in the colour given, of each kind's scores as shares of that kind."""
    low, middle, high = np.quantile(thresholds, [0, 0.5, 1])
    edges = np.histogram_bin_edges(np.concatenate([[low, high], *(own for own, _ in scores.values())]), BINS)
    shares = {name: 100 * np.histogram(own, edges)[0] / len(own) for name, (own, _) in scores.items()}
    tallest = 1.12 * max(share.max() for share in shares.values())
    margin = edges[1] - edges[0]
    x, y = _linear(edges[0] - margin, edges[-1] + margin, LEFT, RIGHT), _linear(0, tallest, BOTTOM, TOP)
    return _draw(
        "scores.svg",
        lines=[
            Line(name, _points(x(np.repeat(edges, 2)), y(np.r_[0, np.repeat(share, 2), 0])), scores[name][1])
            for name, share in shares.items()
        ],
        x_ticks=[(f"{tick:g}", x(tick)) for tick in _round_ticks(edges[0], edges[-1])],
        y_ticks=[(f"{tick:g}", y(tick)) for tick in _round_ticks(0, tallest)],
        threshold=x(np.array([low, middle, high])),
    )


def _draw(template: str, **parts: object) -> str:
    return render(template, left=LEFT, right=RIGHT, top=TOP, bottom=BOTTOM, **parts)


def _rate_axis(trials: float, highest: float, start: float, end: float) -> tuple[Scale, list[float]]:
    """On the normal-deviate scale, from under one error in the trials. No errors are drawn at the axis."""
    lowest = max(tick for tick in RATE_TICKS[:4] if tick < 1 / trials or tick == RATE_TICKS[0])
    place = _linear(ndtri(lowest), ndtri(highest), start, end)
    ticks = [tick for tick in RATE_TICKS if lowest <= tick <= highest]
    return lambda rates: place(ndtri(np.clip(rates, lowest, 0.9999))), ticks


def _linear(low: float, high: float, start: float, end: float) -> Scale:
    return lambda values: np.round(start + (values - low) / (high - low) * (end - start), 1)


def _round_ticks(low: float, high: float) -> Floats:
    steps = 10 ** np.floor(np.log10((high - low) / 7)) * np.array([1, 2, 5, 10])
    step = steps[steps >= (high - low) / 7][0]
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0


def _points(x: Floats, y: Floats) -> str:
    """Without those that lie on a straight run, so that a million trials make as small a page as a thousand."""
    points = np.column_stack([x, y])
    points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
    kept = np.ones(len(points), bool)
    kept[1:-1] = ~((points[:-2] == points[1:-1]) & (points[1:-1] == points[2:])).any(axis=1)
    return " ".join(f"{across:g},{down:g}" for across, down in points[kept])
