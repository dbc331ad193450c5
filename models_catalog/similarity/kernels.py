"""The compiled loops that compare movies. They share a file because numba caches by file.

Two movies are compared through sums over the rows (users or terms) that they share. A cell of
`LANES` numbers holds either six sums for one pair (n, x, xx, y, xy, yy), for a correlation, or
the sum xy for each of eight pairs, for a cosine. Either way, one vector operation updates it.
"""

from math import sqrt
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types, uint64
from numba.extending import intrinsic
from numpy.typing import NDArray

from models_catalog.similarity.lists import TOP

LANES = 8
ROWS_AHEAD = 12
SHORT_ROW = 1024
# Scores are rounded to twelve decimals, so that floating-point noise decides no tie.
RESOLUTION = 1e12
EPSILON = float(np.finfo(np.float64).eps)

Array = NDArray[Any]
# Wrappers that nothing calls would only add to the time spent compiling.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
kernel = njit(cache=True, nogil=True, **OPTIONS)
HELPER_OPTIONS: dict[str, Any] = {**OPTIONS, "no_cpython_wrapper": True}
helper = njit(forceinline=True, **HELPER_OPTIONS)


def cell_adder(*powers: int) -> Any:
    """Make `add(cells, row, weights, y)`, which does `cells[row] += weights * y ** powers`.

    It is spelt out as vector operations because numba does not vectorise so short a loop.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lane = ir.IntType(32)
        vector = ir.VectorType(arguments[3].type, LANES)
        cells, weights = (
            builder.bitcast(array.data, vector.as_pointer())
            for at in (0, 2)
            for array in [context.make_array(signature.args[at])(context, builder, arguments[at])]
        )
        one_and_y = builder.insert_element(vector([1.0] * LANES), arguments[3], lane(1))
        product = builder.load(weights, align=4)
        for power in range(max(powers)):
            picks = ir.VectorType(lane, LANES)([int(wanted > power) for wanted in powers])
            product = builder.fmul(product, builder.shuffle_vector(one_and_y, one_and_y, picks))
        cell = builder.gep(cells, [arguments[1]])
        builder.store(builder.fadd(builder.load(cell, align=4), product), cell, align=4)

    def add(_: Any, cells: Any, row: Any, weights: Any, y: Any) -> Any:
        return types.void(cells, types.intp, weights, cells.dtype), generate

    return intrinsic(add)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask the CPU to start loading `array[index]`. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        read, keep_near, is_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[read.type] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, read, keep_near, is_data])

    return types.void(array, types.intp), generate


prefetch: Any = intrinsic(_prefetch)
add_products = cell_adder(1, 1, 1, 1, 1, 1, 1, 1)
add_moments = cell_adder(0, 0, 0, 1, 1, 2, 0, 0)


@helper
def weigh_moments(weights: Array, x: float) -> None:
    weights[0] = weights[3] = weights[5] = 1
    weights[1] = weights[4] = x
    weights[2] = x * x


@helper
def correlation_terms(cells: Array, row: int) -> tuple[float, float, float]:
    """The covariance, the product of the variances (zero if undefined), and the co-raters."""
    n, x, xx = np.float64(cells[row, 0]), np.float64(cells[row, 1]), np.float64(cells[row, 2])
    y, xy, yy = np.float64(cells[row, 3]), np.float64(cells[row, 4]), np.float64(cells[row, 5])
    x_variance, y_variance = n * xx - x * x, n * yy - y * y
    # A variance within the rounding error of its own sums is no variance.
    noise = 2 * EPSILON * n * n
    defined = (x_variance > noise * xx) & (y_variance > noise * yy)
    return n * xy - x * y, x_variance * y_variance * defined, n


@helper
def finish(product: float, spread: float, shared: float, damping: float) -> float:
    # One division of whole numbers, so that equal ratios give the very same score.
    size = sqrt(product * product / spread) * (shared / (shared + damping))
    return np.rint(np.copysign(size, product) * RESOLUTION) / RESOLUTION


@helper
def keep(scores: Array, ties: Array, bars: Array, movie: Any, score: float, tie: int) -> None:
    """Put a candidate in its place in a movie's list, if it has one."""
    place = TOP
    while place and (
        score > scores[movie, place - 1]
        or (score == scores[movie, place - 1] and tie > ties[movie, place - 1])
    ):
        place -= 1
        scores[movie, place + 1], ties[movie, place + 1] = scores[movie, place], ties[movie, place]
    if place < TOP:
        scores[movie, place], ties[movie, place] = score, tie
        # Threads share the bars without a lock: whichever write wins, it is a true lower bound.
        bar = scores[movie, TOP - 1] - 1 / RESOLUTION
        if bar > 0 and bar * bar > bars[movie]:
            bars[movie] = bar * bar


@kernel
def add_tile(
    cells: Array,
    weights: Array,
    correlate: bool,
    rows: Array,
    entries: Array,
    starts: Array,
    columns: Array,
    values: Array,
) -> None:
    """Sum a tile of movies against all earlier ones. `entries` point at the tile's values."""
    for at in range(len(entries)):
        entry, row = entries[at], rows[at]
        # Rows lie far apart in memory, and most are too short for the CPU to see them coming.
        soon = min(at + ROWS_AHEAD, len(rows) - 1)
        prefetch(starts, rows[soon])
        prefetch(columns, entries[soon])
        prefetch(values, entries[soon])
        sooner = min(at + ROWS_AHEAD // 4, len(rows) - 1)
        head = starts[rows[sooner]]
        for offset in range(head, min(entries[sooner], head + SHORT_ROW), 64):
            prefetch(columns, offset)
            prefetch(columns, offset + 32)
            prefetch(values, offset)
        # Unsigned indices spare numba's check for negative ones.
        first, last = uint64(starts[row]), uint64(entry)
        if correlate:
            weigh_moments(weights, values[entry])
            for other in range(first, last):
                add_moments(cells, columns[other], weights, values[other])
            continue
        weights[columns[entry] % LANES] = values[entry]
        if at + 1 == len(rows) or rows[at + 1] != row:
            for other in range(first, last):
                add_products(cells, columns[other], weights, values[other])
            for lane in range(LANES):
                weights[lane] = 0


@kernel
def rank_tile(
    cells: Array,
    first: int,
    end: int,
    correlate: bool,
    damping: float,
    squares: Array,
    precedence: Array,
    scores: Array,
    ties: Array,
    bars: Array,
) -> None:
    """Offer each pair to both its lists. A bar is the squared score that a list asks for."""
    least_bar = least_square = np.inf
    for member in range(uint64(first), uint64(end)):
        least_bar, least_square = min(least_bar, bars[member]), min(least_square, squares[member])
    for other in range(uint64(end)):
        # Most cells can be passed over on one test of their best case.
        if correlate:
            promising = cells[other, 0] > 1
        else:
            peak = cells[other, 0]
            for lane in range(1, LANES):
                peak = max(peak, cells[other, lane])
            least = min(least_bar, bars[other]) * (least_square * squares[other])
            promising = np.float64(peak) * np.float64(peak) > least
        for lane in range(uint64((end - first) * promising)):
            movie = uint64(first) + lane
            if correlate:
                product, spread, shared = correlation_terms(cells, other)
            else:
                product, shared = np.float64(cells[other, lane]), 1.0
                spread = squares[movie] * squares[other]
            bar = min(bars[movie], bars[other]) * spread
            if (product * abs(product) > bar) & (spread > 0) & (other < movie):
                score = finish(product, spread, shared, damping)
                for owner, candidate in ((movie, other), (other, movie)):
                    if score * score > bars[owner]:
                        tie = (np.int64(shared) << 32) + precedence[candidate]
                        keep(scores, ties, bars, owner, score, tie)
        for lane in range(LANES):
            cells[other, lane] = 0


@kernel
def score_pairs(
    scores: Array,
    pairs: Array,
    correlate: bool,
    damping: float,
    squares: Array,
    height: int,
    starts: Array,
    rows: Array,
    values: Array,
) -> None:
    """Score pairs of columns, quickest when they are sorted and the first is the fuller."""
    cells, weights = np.zeros((1, LANES)), np.zeros(LANES)
    held_values, holders = np.zeros(height), np.zeros(height, np.int64)
    for at in range(len(pairs)):
        movie, other = pairs[at, 0], pairs[at, 1]
        if at == 0 or movie != pairs[at - 1, 0]:
            for entry in range(starts[movie], starts[movie + 1]):
                held_values[rows[entry]], holders[rows[entry]] = values[entry], movie + 1
        for lane in range(LANES):
            cells[0, lane] = 0
        for entry in range(starts[other], starts[other + 1]):
            if holders[rows[entry]] == movie + 1:
                weigh_moments(weights, held_values[rows[entry]])
                add_moments(cells, 0, weights, values[entry])
        product, spread, shared = correlation_terms(cells, 0)
        if not correlate:
            product, spread, shared = cells[0, 4], squares[movie] * squares[other], 1.0
        scores[at] = finish(product, spread, shared, damping) if spread > 0 else np.nan
