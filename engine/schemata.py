"""Schemata, such as 01**1, and what the schema theorem says of them."""

from .arithmetic import Value, exactly

FREE = "*"


def fixed_positions(schema: str) -> list[int]:
    """Counted from 1 at the left."""
    return [position for position, symbol in enumerate(schema, start=1) if symbol != FREE]


def order(schema: str) -> int:
    return len(fixed_positions(schema))


def defining_length(schema: str) -> int:
    fixed = fixed_positions(schema)
    return fixed[-1] - fixed[0] if fixed else 0


def member_count(length: Value, order: Value) -> Value:
    return 2 ** (length - order)


def nearest_member(schema: str, chromosome: str) -> str:
    """The member that differs from the chromosome in the fewest bits."""
    return "".join(bit if symbol == FREE else symbol for symbol, bit in zip(schema, chromosome, strict=True))


def is_member(schema: str, chromosome: str) -> bool:
    return nearest_member(schema, chromosome) == chromosome


@exactly
def crossover_survival(pc: Value, defining_length: Value, length: Value) -> Value:
    """The chance that one-point crossover does not cut between the outermost fixed positions."""
    return 1 - pc * defining_length / (length - 1)


@exactly
def mutation_survival(pm: Value, bits: Value) -> Value:
    """The chance that none of so many bits flips."""
    return (1 - pm) ** bits


@exactly
def selected_copies(copies: Value, schema_fitness: Value, mean_fitness: Value) -> Value:
    """The members that roulette selection is expected to pick."""
    return copies * schema_fitness / mean_fitness
