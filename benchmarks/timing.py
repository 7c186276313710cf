"""Both sides run on one thread, in turns, and each keeps its best round."""

import time

from threadpoolctl import threadpool_limits

ROUNDS, SECONDS = 2, 0.7


def seconds_each(work, count):
    start = time.perf_counter()
    work(count)
    return (time.perf_counter() - start) / count


def heading(*names, rival="scikit-learn"):
    print(f"| {' | '.join(names)} | {rival}, ms | simlib, ms | ratio |")
    print("|---" * len(names) + "|--:|--:|--:|")


def race(names, theirs, ours, least=1):
    """Each side is a function that does its job a given number of times."""
    with threadpool_limits(1):
        ours(2)  # loads or compiles the kernels
        count = max(least, int(SECONDS / seconds_each(ours, least)))
        rounds = [(seconds_each(theirs, 1), seconds_each(ours, count)) for _ in range(ROUNDS)]
    slow, fast = map(min, zip(*rounds, strict=True))
    times = f"{1e3 * slow:,.0f} | {1e3 * fast:,.3g} | {slow / fast:,.0f}x"
    print(f"| {' | '.join(names)} | {times} |", flush=True)
