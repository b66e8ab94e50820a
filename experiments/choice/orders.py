"""The orders in which options are listed.

Orders come in whole sets of rotations, so that every option stands in every place equally often
and a taste for a letter cancels out.
"""

from itertools import count
from math import ceil, factorial

from experiments.seeds import digest

Order = tuple[int, ...]
"""Options, by their position in the study."""


def orders(num_options: int, wanted: int, seed: int) -> list[Order]:
    """At least `wanted` distinct orders if there are so many, the study's own first."""
    num_sets = min(ceil(wanted / num_options), factorial(num_options - 1))
    bases = {tuple(range(num_options)): None}
    for draw in count():
        if len(bases) >= num_sets:
            break
        places = sorted((digest([seed, draw, place]), place) for place in range(1, num_options))
        bases[(0, *(place for _, place in places))] = None
    return [base[shift:] + base[:shift] for base in bases for shift in range(num_options)]
