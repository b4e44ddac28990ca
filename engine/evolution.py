"""A whole genetic algorithm on NumPy: roulette, one-point crossover and bit mutation, from a seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .arithmetic import Array
from .selection import cumulative_probabilities, roulette, selection_probabilities


@dataclass(frozen=True)
class Run:
    best: str  # the fittest chromosome of any generation
    best_fitness: list[float]  # per generation, from the first population
    mean_fitness: list[float]


def decoded_population(population: Array, ranges: Array, bits: Sequence[int]) -> Array:
    """From a row of bits per individual to a row of real variables."""
    genes = np.split(population, np.cumsum(bits)[:-1], axis=1)
    shares = [gene @ 2.0 ** np.arange(length)[::-1] / (2**length - 1) for gene, length in zip(genes, bits)]
    low, high = np.asarray(ranges, dtype=float).T
    return low + np.column_stack(shares) * (high - low)


def next_generation(
    population: Array, fitness: Array, pc: float, pm: float, uniform: Callable[..., Array]
) -> Array:
    """`uniform(*shape)` gives the draws: for selection, mating, cuts and mutation, in that order."""
    size, length = population.shape
    parents = population[roulette(cumulative_probabilities(selection_probabilities(fitness)), uniform(size))]
    mates = np.flatnonzero(uniform(size) < pc)
    second = mates[1::2]
    first = mates[::2][: len(second)]
    cuts = 1 + np.floor(uniform(len(first), 1) * (length - 1))
    exchanged = (parents[first] ^ parents[second]) & (np.arange(length) >= cuts)
    parents[first] ^= exchanged
    parents[second] ^= exchanged
    return parents ^ (uniform(size, length) < pm)


def evolve(
    fitness_of: Callable[[Array], Array],
    ranges: Array,
    bits: Sequence[int],
    seed: int,
    size: int = 100,
    generations: int = 100,
    pc: float = 0.7,
    pm: float = 0.03,
) -> Run:
    """`fitness_of` gives a positive number per row of variables. The best individual always survives."""
    stream = np.random.PCG64(seed)

    def uniform(*shape: int) -> Array:
        # NumPy keeps the raw stream the same between versions, but not its distributions.
        return (np.asarray(stream.random_raw(shape)) >> np.uint64(11)) * 2.0**-53

    population = uniform(size, sum(bits)) < 0.5
    best_fitness, mean_fitness = [], []
    while True:
        fitness = fitness_of(decoded_population(population, ranges, bits))
        elite = population[fitness.argmax()]
        best_fitness.append(float(fitness.max()))
        mean_fitness.append(float(fitness.mean()))
        if len(best_fitness) > generations:
            return Run("".join("01"[int(bit)] for bit in elite), best_fitness, mean_fitness)
        population = next_generation(population, fitness, pc, pm, uniform)
        population[0] = elite
