"""Rough times that several learners share. They size jobs, and change no number."""


def large_fits(n: int, fits: int) -> int:
    """Those that are not leave-one-out's, which are nearly free."""
    return fits - n if fits >= n else fits


def downdating(n: int, columns: int, fits: int) -> float:
    size = min(n, columns)
    once = 1e-5 + 3e-8 * n + 8e-11 * n * columns * size + 3e-8 * fits
    return once + large_fits(n, fits) * (3e-7 + 5e-12 * n * size**2 + 1e-11 * size**3)


def by_inner_products(n: int, columns: int, fits: int) -> float:
    """With `columns` 0, the splits share their inner products."""
    return (fits + 1) * (2e-6 + 2e-9 * n * (n + columns) + 2e-11 * n * n * (n / 2 + columns))
