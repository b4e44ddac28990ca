"""Crossover and mutation of bit strings. Chance comes in as arguments, and positions count from 0."""

from collections.abc import Iterable, Sequence

from .arithmetic import Array, Value


def drawn_below(draws: Array, probability: Value) -> list[int]:
    """The individuals that mate, or the bits that flip."""
    return [position for position, draw in enumerate(draws) if draw < probability]


def swapped_positions(length: int, cuts: Sequence[int]) -> list[bool]:
    """Cut k lies after the first k bits. A bit changes sides if an odd number of cuts precede it."""
    return [sum(cut <= position for cut in cuts) % 2 == 1 for position in range(length)]


def crossover(first: str, second: str, cuts: Sequence[int]) -> list[str]:
    swapped = swapped_positions(len(first), cuts)
    return [
        "".join(theirs if swap else ours for ours, theirs, swap in zip(own, other, swapped, strict=True))
        for own, other in ((first, second), (second, first))
    ]


def paired(mates: Sequence[int]) -> list[tuple[int, int]]:
    """Pairs in order; an odd one out stays single."""
    return list(zip(mates[::2], mates[1::2]))


def crossed_population(population: Sequence[str], mates: Sequence[int], cuts: Sequence[int]) -> list[str]:
    """Each pair takes the next cut, and its offspring take its places."""
    offspring = list(population)
    for pair, (i, j) in enumerate(paired(mates)):
        offspring[i], offspring[j] = crossover(population[i], population[j], [cuts[pair]])
    return offspring


def flipped(chromosome: str, positions: Iterable[int]) -> str:
    chosen = set(positions)
    return "".join("10"[int(bit)] if at in chosen else bit for at, bit in enumerate(chromosome))
