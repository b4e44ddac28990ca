"""Laws by which a learning rate or a radius decays, and the time at which each reaches a target.

Each takes the starting value and the law's own constant: the total time, the decrement or the factor.
"""

from .arithmetic import Value, exact_array, exactly, exp, ln


@exactly
def linear(start: Value, total: Value, t: Value) -> Value:
    return start * (1 - exact_array(t) / total)


@exactly
def exponential(start: Value, total: Value, t: Value) -> Value:
    return start * exp(-(exact_array(t) / total))


@exactly
def subtractive(start: Value, decrement: Value, t: Value) -> Value:
    return start - t * decrement


@exactly
def geometric(start: Value, factor: Value, t: Value) -> Value:
    return start * factor**t


@exactly
def linear_time(start: Value, total: Value, target: Value) -> Value:
    return total * (1 - exact_array(target) / start)


@exactly
def exponential_time(start: Value, total: Value, target: Value) -> Value:
    return total * ln(exact_array(start) / target)


@exactly
def subtractive_time(start: Value, decrement: Value, target: Value) -> Value:
    return exact_array(start - target) / decrement


@exactly
def geometric_time(start: Value, factor: Value, target: Value) -> Value:
    time = ln(exact_array(target) / start) / ln(factor)
    nearest = round(float(time))  # logarithms are floats, and would miss an exact hit by a hair
    return nearest if geometric(start, factor, nearest) == target else time
