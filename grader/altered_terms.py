"""A step's working with one thing changed: a given, or a term or factor that is dropped or flipped."""

from collections.abc import Iterator, Mapping
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

from ..engine.arithmetic import Term
from ..engine.arithmetic.formulas import OPERATIONS, Formula
from ..engine.arithmetic.terms import constant

Route = tuple[int, ...]  # from a term down to one of its parts, by the positions of the arguments

MOST_PARTS = 80  # a working with more is not one that a person does in one go
_SUMS = ("+", "-")


class Change(Enum):
    TERM_DROPPED = "term-dropped"
    TERM_SIGN = "term-sign"
    FACTOR_DROPPED = "factor-dropped"


class Alteration(NamedTuple):
    change: Change
    route: Route


def working_of(cell: Any) -> Term | None:
    return cell.term if type(cell) is Formula else cell if type(cell) is Term else None


def like(cell: Any, term: Term) -> Any:
    """The term as a cell of the same kind."""
    return Formula(term) if type(cell) is Formula else term


def with_leaves(cell: Any, leaves: Mapping[int, Term]) -> Any:
    """The cell worked again with other leaves, which are given by the `id` of those that they replace."""
    done = dict(leaves)

    def again(term: Term) -> Term:
        if id(term) not in done:
            args = [again(arg) for arg in term.args]
            is_same = all(new is old for new, old in zip(args, term.args))
            done[id(term)] = term if is_same else _applied(term, args)
        return done[id(term)]

    term = working_of(cell)
    return cell if term is None else like(cell, again(term))


def _applied(term: Term, args: list[Term]) -> Term:
    return Term(args[0].value, "aside", (args[0],)) if term.op == "aside" else OPERATIONS[term.op](*args)


def parts_of(term: Term) -> Iterator[tuple[Route, Term]]:
    """Each part of the term with the route to it, the outermost first."""
    waiting: list[tuple[Route, Term]] = [((), term)]
    for route, part in islice(waiting, MOST_PARTS):
        yield route, part
        waiting += [((*route, at), arg) for at, arg in enumerate(part.args)]


def alterations_of(term: Term) -> list[Alteration]:
    found = []
    for route, part in parts_of(term):
        for at, arg in enumerate(part.args):
            if part.op in _SUMS and (at or arg.op not in _SUMS):
                found += [Alteration(each, (*route, at)) for each in (Change.TERM_DROPPED, Change.TERM_SIGN)]
            elif (part.op == "*" and arg.op != "*") or (part.op == "/" and at):
                found.append(Alteration(Change.FACTOR_DROPPED, (*route, at)))
    return found


def part_at(term: Term, route: Route) -> Term:
    """Raises IndexError where the working has no such part."""
    for at in route:
        term = term.args[at]
    return term


def surrounding(term: Term, route: Route) -> Term:
    """The whole sum or product that a part stands in."""
    route = route[:-1]
    family = _SUMS if part_at(term, route).op in _SUMS else ("*", "/")
    while route and part_at(term, route[:-1]).op in family:
        route = route[:-1]
    return part_at(term, route)


def with_part(term: Term, route: Route, new: Term) -> Term:
    if not route:
        return new
    args = list(term.args)
    args[route[0]] = with_part(args[route[0]], route[1:], new)
    return _applied(term, args)


def altered(term: Term, alteration: Alteration) -> Term:
    """Raises IndexError where the alteration does not apply to this working."""
    change, (*above, at) = alteration
    parent = part_at(term, tuple(above))
    if parent.op not in (("*", "/") if change is Change.FACTOR_DROPPED else _SUMS):
        raise IndexError(alteration)
    first, second = parent.args
    if parent.op in _SUMS and not at and first.op in _SUMS:  # that is several terms
        raise IndexError(alteration)
    if change is not Change.TERM_SIGN:
        new = first if at else -second if parent.op == "-" else second
    elif at:
        new = first - second if parent.op == "+" else first + second
    else:
        new = _applied(parent, [-first if first.args else constant(-first.value), second])
    return with_part(term, tuple(above), new)
