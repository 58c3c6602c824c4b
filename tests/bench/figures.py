"""How the benchmarks report."""

import statistics

ROUNDS = 5


def spread(values, digits=0):
    low, middle, high = (
        f"{value:,.{digits}f}" for value in (min(values), statistics.median(values), max(values))
    )
    return f"{middle} ({low} to {high})"


def verdict(line, met):
    print(f"{line}: {'met' if met else 'MISSED'}", flush=True)
    return met
