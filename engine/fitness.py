"""From an objective, with or without constraints, to a positive fitness."""

from collections.abc import Iterable

from .arithmetic import Array, Value, exactly, plain

# A constraint's value this small is what floats left of a zero.
_NEGLIGIBLE = 1e-12


@exactly
def fitness_for_maximum(objective: Array, margin: Value) -> Array:
    """The worst individual gets `margin`."""
    return objective - min(objective) + margin


@exactly
def fitness_for_minimum(objective: Array, margin: Value) -> Array:
    return max(objective) - objective + margin


@exactly
def reciprocal_fitness(objective: Array, least: Value) -> Array:
    """For a minimum: 1 where the objective is `least`, and falling towards 0."""
    return 1 / (1 + objective - least)


@exactly
def mean_fitness(fitness: Array) -> Value:
    return fitness.sum() / len(fitness)


@exactly
def selection_pressure(fitness: Array, mean: Value = None) -> Value:
    """How many copies the best individual can expect from the roulette."""
    return max(fitness) / (mean_fitness(fitness) if mean is None else mean)


def violations(inequalities: Iterable[Value], equalities: Iterable[Value]) -> list[Value]:
    """The values of those constraints g ≤ 0 and h = 0 that do not hold."""
    broken = [g for g in inequalities if g > 0] + [h for h in equalities if abs(h) > 0]
    return [value for value in broken if type(plain(value)) is not float or abs(plain(value)) > _NEGLIGIBLE]


def penalty(inequalities: Iterable[Value], equalities: Iterable[Value]) -> Value:
    return sum(value**2 for value in violations(inequalities, equalities))


@exactly
def penalised(objective: Value, penalties: Value, rho: Value, minimising: bool) -> Value:
    return objective + rho * penalties if minimising else objective - rho * penalties
