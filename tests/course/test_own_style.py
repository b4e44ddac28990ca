"""A lecturer's precision, step weights, symbols, terms, labels and statement, with no Python."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest
from common import grades, key_as_answers

from stepmark import api
from stepmark.course.assignments.assignment_file import parse_assignment
from stepmark.exercises import exercise, numbers
from stepmark.exercises.authoring.adaptation import Adaptation, SetPrecision
from stepmark.exercises.library import Library
from stepmark.generator.synthetic.observations import FAR, HONEST
from stepmark.generator.synthetic.verification import try_seed
from stepmark.grader.marking import mark
from stepmark.grader.solving import solve
from stepmark.support.errors import InputError
from stepmark.templates.own_words import OwnWords

STYLED = r"""
title = "Own style"
precision = { significant = 3 }
symbols = { eta = "κ", V = 'W^{(2)}' }
terms = { hidden = "middle", "back-propagation" = "reverse mode" }

[[exercise]]
id = "backprop-step"
points = 20
weights = { "delta_*" = 5.5 }
labels = { u_output = 'Sums <b>at the top</b>, with $\eta$ kept' }
statement = '''
Our @shape net has $A = @w_hidden$, $b = @b_hidden$, $B = @w_output$ and $c = @b_output$.

Teach it $x = @x$ and $d = @targets$ at the speed @eta.
'''
"""


def words_of(page):
    return html.unescape(re.sub(r"(?s)<(style|script).*?</\1>|<code.*?</code>|<[^>]*>", "", page))


def assignment(*item, top=""):
    return parse_assignment("\n".join([top, "[[exercise]]", *item]), Path("/nowhere/week.toml"))


def test_the_style_is_the_same_on_every_page_and_in_every_export(course):
    Path("week.toml").write_text(STYLED, encoding="utf-8")
    api.generate(
        "week.toml", "roster.csv", "release", secret_file="secret.txt", formats=["html", "pdf"], jobs=1
    )
    Path("in").mkdir()
    answers = re.sub(r"delta_hidden = .*", "delta_hidden = [7 8]", key_as_answers("release", "00417"))
    Path("in/00417.txt").write_text(re.sub(r"(\w+_hidden_new|y_output_new) = .*", "", answers))
    api.grade("release", "in", "results")
    api.export("week.toml", to="moodle", out="bank.xml", variants=1)

    files = ["release/students/00417/sheet.html", "release/private/solutions/00417.html"]
    pages = [
        words_of(Path(each).read_text("utf-8")) for each in [*files, *Path("results").rglob("00417*.html")]
    ]
    pages.append(words_of(Path("bank.xml").read_text("utf-8").replace("<![CDATA[", "")))
    pdf = pypdfium2.PdfDocument("release/students/00417/sheet.pdf")
    pages.append(" ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split()))
    assert len(pages) == 5
    for page in pages:
        assert "One step of reverse mode" in page and "of the middle layer" in page
        assert "Sums <b>at the top</b>" in page and "Teach it" in page
        assert "hidden layer" not in page and "hidden neuron" not in page and "Train it" not in page
        assert re.search(r"κ|𝜅|\\kappa", page) and len(re.findall(r"η|𝜂|\\eta", page)) <= 2  # the own label's
    # Of 11 steps, two count 5.5 and nine count 1. One of each is wrong, and three are blank.
    assert float(grades()["00417"]["score"]) == 20 - 5.5 - 3


@pytest.mark.parametrize(
    ("id", "digits"),
    [("vectors", "decimals = 2"), ("ga-roulette", "decimals = 2"), ("backprop-step", "significant = 3"),
     ("grnn", "decimals = 5"), ("lms-step", "significant = 4")],
)  # fmt: skip
def test_honest_rounding_passes_at_the_set_precision_and_five_units_off_does_not(id, digits):
    set_work = assignment(f'id = "{id}"', top=f"precision = {{ {digits} }}")
    [item], count = set_work.exercise, int(digits[-1])
    for seed in (3, 7):
        key = set_work.draw_key(item, Library(), seed)
        for step, size, precision in zip(key.steps, key.sizes, key.precisions):
            if precision and size:
                most = count if "decimals" in digits else count - 1 - int(f"{size:e}".partition("e")[2])
                assert precision.decimals <= most and precision.tolerance < 5, step.name
        seen = try_seed(set_work.exercise_of(item, Library()), seed)[1]
        cases = [each for each in seen if each.rate in (HONEST, FAR)]
        assert cases and not any(each.value for each in cases), seed


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ('id = "ga-encode"\nprecision = { decimals = 1 }', r"line 4.*at 1 decimal, .*no fair variant"),
        ('id = "vectors"\nprecision = { decimals = 2, significant = 3 }', "not both"),
        ('id = "vectors"\nprecision = 2', "decimals = 2"),
        ('id = "vectors"\nprecision = { decimal = 2 }', "decimals = 2"),
        ('id = "lms-step"\nsymbols = { w = "x" }', "w and x would both be written x"),
        ('id = "lms-step"\nsymbols = { q = "x" }', "has no symbol q"),
        ('id = "lms-step"\nsymbols = { w = "\\theta" }', "single quotes"),
        ('id = "lms-step"\nsymbols = { "w + 1" = "q" }', "not one symbol"),
        ("id = \"lms-step\"\nsymbols = { w = '\\nosuch' }", "cannot be typeset.*nosuch"),
        ('id = "lms-step"\nsymbols = { etta = "a" }', "did you mean eta"),
        ('id = "backprop-step"\nsymbols = { delta = "e" }', "would both be written e"),
        ('id = "lms-step"\nlabels = { y = "Output $y" }', "no . closes it"),
        ('id = "lms-step"\nterms = { parsnip = "x" }', "do not have the term 'parsnip'"),
        ('id = "lms-step"\nstatement = "Do it at @eta."', "line 4.*must show @weights, @b"),
        ('id = "lms-step"\nstatement = "It is @example."', "has @example, which"),
        ('id = "lms-step"\nlabels = { nosuch = "A" }', "step 'nosuch'"),
        ('id = "lms-step"\nweights = { nosuch = 2 }', "step 'nosuch'"),
        ('id = "lms-step"\nweights = { y = 0 }', "greater than 0"),
        ('id = "concept-quiz"\nlabels = { "*" = "Choose" }', "must show @question"),
        ('id = "activation-derivative"\nsymbols = { y = "o" }', "students type y"),
    ],
)
def test_what_would_be_unfair_is_refused_with_the_reason(item, reason):
    with pytest.raises(InputError, match=reason):
        assignment(item)


@pytest.mark.parametrize(
    ("latex", "respelt"),
    [
        (r"u = w x - b", r"u = {x} {w} - {\theta}"),
        (r"w_0 + w_{0} + w_1 + y_w", r"{\beta} + {\beta} + {x}_1 + y_{x}"),
        (r"e^{-u} + e^u + e^2", r"e^{-u} + e^u + {r}^2"),
        (
            r"\text{box} @w \begin{bmatrix} b \\b \end{bmatrix}",
            r"\text{box} @w \begin{bmatrix} {\theta} \\{\theta} \end{bmatrix}",
        ),
        (r"d_k \frac{dE}{dx} S_{dB}", r"{t}_k \frac{dE}{d{w}} S_{dB}"),
        (r"y_{new} \beta", r"y_{new} \beta"),
    ],
)
def test_only_symbols_are_replaced_and_all_at_once(latex, respelt):
    words = OwnWords({"w": "x", "x": "w", "b": "θ", "w_{0}": "beta", "e": "r", "d": "t"}, {}, ())
    assert words.in_latex(latex) == respelt


def test_a_term_is_a_whole_word_and_keeps_its_capital():
    words = OwnWords({}, {"bias": "offset", "a bias": "an offset", "πόλωση": "κατώφλι"}, ())
    assert words.in_prose("Bias, a bias, biased. Πόλωση") == "Offset, an offset, biased. Κατώφλι"


def test_an_english_article_fits_the_new_term():
    terms = {"net input": "excitation", "output": "unit response", "a bias": "one offset"}
    text = "A net input, an output, a bias, a net, the output."
    assert OwnWords({}, terms, is_english=True).in_prose(text) == (
        "An excitation, a unit response, one offset, a net, the unit response."
    )
    assert OwnWords({}, {"próg": "aktywacja"}).in_prose("a próg") == "a aktywacja"


def test_a_small_exact_value_has_no_neighbour_that_passes():
    @exercise("misses", "Misses", topic="own", draw=lambda draw: {})
    def misses(work, hits=numbers(), time=numbers()):
        rate = work.number("rate", "Rate", "m", 1 - hits / 100)
        work.number("third", "A third", "t", rate / 3 + time)

    key = solve(replace(misses, adaptation=Adaptation(SetPrecision(2, False))), {"hits": 97, "time": 0.025})

    def verdicts(rate, third):
        return [each.verdict for each in mark(key, {"rate": rate, "third": third}).steps]

    assert verdicts("0.03", "0.04") == verdicts("0.030", "0.03") == ["correct", "correct"]
    assert verdicts("0.04", "0.06") == verdicts("0.02", "0.01") == ["wrong", "wrong"]


def test_an_assignment_takes_its_courses_style_and_a_release_keeps_it(course):
    def write_course(symbol):
        listed = '[[release]]\nassignment = "week.toml"'
        Path("course.toml").write_text(
            f'roster = "roster.csv"\nsymbols = {{ eta = "{symbol}" }}\n{listed}', "utf-8"
        )

    def solution(student):
        return words_of(Path(f"week/private/solutions/{student}.html").read_text("utf-8"))

    write_course("kappa")
    api.generate("course.toml")
    api.export("week.toml", to="moodle", out="bank.xml", variants=1)
    assert "κ" in solution("00417") and r"\kappa" in Path("bank.xml").read_text("utf-8")
    write_course("rho")
    Path("roster.csv").write_text(Path("roster.csv").read_text() + "00420,Synthetic Four\n")
    api.generate("course.toml")
    assert "κ" in solution("00420") and "ρ" not in solution("00420")
    api.generate("course.toml", replace=True)
    assert "ρ" in solution("00417")
