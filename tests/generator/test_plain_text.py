"""A formula in plain text means what its typeset form means."""

import random
import re

import pytest
import sympy
from common import ENGLISH
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from stepmark import api
from stepmark.engine.arithmetic import Fraction, Term
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.documents.pages import solution_text
from stepmark.templates.notations.notation import Scope
from stepmark.templates.notations.plain import plain_text
from stepmark.templates.notations.substitution import Substitution

WRITE = plain_text(ENGLISH)
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
LETTERS = {"a": 1.3, "b": 0.7, "x": 2.1}
NAMES = {"e": sympy.E, "ln": sympy.log, "abs": sympy.Abs, "ceil": sympy.ceiling, **LETTERS}


def read_back(text):
    """As a person might, for whom what is written together belongs together: 1/2x is 1/(2x)."""
    text = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^({power[0].translate(RAISED)})", text)
    text = re.sub(
        r"(?<![a-z])[\d.]*[abx][abx\d.]*(?![a-z])",
        lambda run: f"({' '.join(re.findall(r'[0-9.]+|.', run[0]))})",
        text,
    )
    text = re.sub(r"√([\d.]+)", r"√(\1)", re.sub(r"\|([^|]+)\|", r"abs(\1)", text))
    for ours, theirs in zip("−·^√π⌊⌈⌋⌉", ["-", "*", "**", " sqrt", "pi", "floor(", "ceil(", ")", ")"]):
        text = text.replace(ours, theirs)
    return float(parse_expr(text, dict(NAMES), (*standard_transformations, implicit_multiplication)))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\sigma = D / \sqrt{2P}", "σ = D/√(2P)"),
        ("s = +1", "s = +1"),
        (r"\frac{x}{2a}", "x/(2a)"),
        (r"\frac{1}{\sigma^2}", "1/σ²"),
        (r"\sqrt{2} x", "(√2)x"),
        (r"\sqrt[3]{x}", "x^(1/3)"),
        (r"2\frac{1}{3}", "2 (1/3)"),
        (r"a / \frac{b}{c}", "a/(b/c)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"{x^2}^3", "(x²)³"),
        (r"e^{2x}", "e^(2x)"),
        (r"e^{-w_i x}", "e^(−w_i x)"),
        (r"\delta^o h^\top", "δ^o hᵀ"),
        (r"\hat{x} - \hat{y}_k", "x̂ − ŷ_k"),
        (r"f_{\max} / \bar{f}", "f_max/f̄"),
        (r"\overline{x + y}", "bar(x + y)"),
        (r"t^* = T \ln(a)", "t* = T ln(a)"),
        (r"\tanh^2(u)", "tanh²(u)"),
        (r"\binom{n}{2}", "(n choose 2)"),
        (r"\|x - c_i\|^2", "‖x − c_i‖²"),
    ],
)
def test_latex_is_written_unmistakably(latex, text):
    assert WRITE.formula(latex) == text


@pytest.mark.parametrize(
    ("latex", "text"),
    [(r"@a x", "(1/3) x"), (r"\frac{2}{@a}", "2/(1/3)"), ("2^{@a}", "2^(1/3)"), ("x = @a", "x = 1/3")],
)
def test_a_given_fraction_stays_one_number(latex, text):
    assert WRITE.formula(latex, Scope({"a": Fraction(1, 3)})).replace(" ", "") == text.replace(" ", "")


def random_formula(rng, depth):
    """LaTeX for a positive value, and that value."""
    if depth == 0:
        name, factor = rng.choice(list(LETTERS)), rng.randint(2, 4)
        return rng.choice(
            [(name, LETTERS[name]), (str(factor), factor), (f"{factor}{name}", factor * LETTERS[name])]
        )
    (left, one), (right, other) = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            (rf"\frac{{{left}}}{{{right}}}", one / other),
            (rf"\frac{{{left}}}{{{right}}} x", one / other * LETTERS["x"]),
            (rf"\sqrt{{{left}}}", one**0.5),
            (rf"\sqrt{{{left}}} b", one**0.5 * LETTERS["b"]),
            (rf"b^{{{left}}} a", LETTERS["b"] ** one * LETTERS["a"]),
            (rf"({left} + {right})", one + other),
            (rf"({left})^2", one**2),
        ]
    )


def test_any_formula_reads_back_as_its_value():
    rng = random.Random(1)
    for _case in range(150):
        latex, value = random_formula(rng, rng.randint(1, 3))
        assert read_back(WRITE.formula(latex)) == pytest.approx(value), latex


@pytest.mark.parametrize("id", exercise_ids())
def test_an_exercises_working_reads_back_as_its_values(id):
    key = api.solve(id, seed=1)
    assert not re.search(r"\^\([\^¯*]\)|\\|[\ue000-\ue0ff]", solution_text(key, ENGLISH))
    many_digits = Scope(key.arguments, [7] * key.work.cell_count)
    for step in key.steps:
        cell = step.cells[-1]
        if type(cell) is Term and cell.args:
            text = Substitution(WRITE, many_digits).written(cell)
            assert read_back(text) == pytest.approx(float(cell), rel=1e-3, abs=1e-3), text
