"""Schemata, against enumerating every string, cut and mutation."""

import math
from fnmatch import fnmatch
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepmark.engine import schemata
from stepmark.engine.encoding import hamming_distance

quick = settings(max_examples=40, derandomize=True, deadline=None)
any_schema = st.text("01*", min_size=2, max_size=7)


def strings(length):
    return ["".join(bits) for bits in product("01", repeat=length)]


def members_of(schema):
    return [each for each in strings(len(schema)) if fnmatch(each, schema.replace("*", "?"))]


@quick
@given(any_schema)
def test_members_are_those_that_match_the_wildcards(schema):
    members = members_of(schema)
    assert [each for each in strings(len(schema)) if schemata.is_member(schema, each)] == members
    assert schemata.member_count(len(schema), schemata.order(schema)) == len(members)
    outsider = ("011" * 3)[: len(schema)]
    nearest = min(members, key=lambda member: hamming_distance(member, outsider))
    assert schemata.nearest_member(schema, outsider) == nearest


@quick
@given(any_schema)
def test_crossover_survival_is_that_against_the_worst_mate(schema):
    member = members_of(schema)[0]
    mate = member.translate(str.maketrans("01", "10"))
    survives = [
        not {member[:cut] + mate[cut:], mate[:cut] + member[cut:]}.isdisjoint(members_of(schema))
        for cut in range(1, len(schema))
    ]
    survival = schemata.crossover_survival(0.7, schemata.defining_length(schema), len(schema))
    assert float(survival) == pytest.approx(0.3 + 0.7 * sum(survives) / len(survives))


@quick
@given(any_schema)
def test_mutation_survival_is_the_chance_of_reaching_any_member(schema):
    members = members_of(schema)
    chance = sum(math.prod(0.9 if a == b else 0.1 for a, b in zip(members[0], each)) for each in members)
    assert float(schemata.mutation_survival(0.1, schemata.order(schema))) == pytest.approx(chance)


def test_selected_copies_are_the_members_share_of_the_spins():
    fitness, members = [169, 576, 64, 361], [576, 361]
    copies = schemata.selected_copies(2, sum(members) / 2, sum(fitness) / 4)
    assert float(copies) == pytest.approx(4 * sum(members) / sum(fitness))
