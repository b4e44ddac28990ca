"""Finding the one change that explains a student's work. The students here work on floats, by hand."""

import json
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest
from common import ENGLISH, by_name

from stepmark import api
from stepmark.engine.arithmetic.terms import constant
from stepmark.exercises import Draw, Work, exercise, numbers, wholes
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.synthetic.misreadings import Misreading
from stepmark.generator.synthetic.students import Student, attempt
from stepmark.grader.explanations import GENERIC_MISTAKES
from stepmark.grader.feedback import describe
from stepmark.grader.givens import Given, Miscopy
from stepmark.grader.marking import mark
from stepmark.grader.solving import solve

CASES = json.loads((Path(__file__).parent.parent / "data/marking-cases.json").read_text(encoding="utf-8"))
NEURON = {
    "x": [0.7, -1.3, 0.4],
    "target": 0.9,
    "weights": [0.6, 0.35, -0.8],
    "b": 0.25,
    "eta": 0.3,
    "bias": "subtracted",
}


def charged(marked):
    return [step.name for step in marked.steps if step.score < step.max_score and step.verdict != "blank"]


def checked(case):
    return api.check(case["exercise"], case["answers"], params=case["params"])


def first_charged(marked):
    return by_name(marked)[charged(marked)[0]]


def delta_rule(x, target, weights, b, eta, bias, u=None, rate_for_bias=None):
    def output(weights, b):
        return 1 / (1 + math.exp(b - sum(w * each for w, each in zip(weights, x))))

    u = sum(w * each for w, each in zip(weights, x)) - b if u is None else u
    y = 1 / (1 + math.exp(-u))
    delta = (target - y) * y * (1 - y)
    moved = [w + eta * delta * each for w, each in zip(weights, x)]
    new_b = b - (rate_for_bias or eta) * delta
    steps = {"u": u, "y": y, "error": target - y, "delta": delta, "w_new": moved, "b_new": new_b}
    return {
        name: " ".join(f"{each:.4f}" for each in (value if isinstance(value, list) else [value]))
        for name, value in (steps | {"y_new": output(moved, new_b)}).items()
    }


def neuron_marked(answers):
    return api.check("delta-rule-sigmoid", answers, params=NEURON)


@pytest.mark.parametrize("case", CASES, ids=[case["story"] for case in CASES])
def test_the_stories_are_marked_fairly(case):
    marked = checked(case)
    if "steps_charged" in case:
        assert len(charged(marked)) == case["steps_charged"]
    else:
        assert marked.score <= case["score_at_most"]


@pytest.mark.parametrize(
    ("story", "mistake", "said"),
    [
        ("The first weight", "miscopied-given", "You used 0.6 for w₁; your sheet has 0.5."),
        ("The coefficient", "miscopied-given", "You used 180 where your sheet has −180."),
        ("The target", "miscopied-given", "You used 4 where your sheet has −4 (row 1, column “Target d”)."),
        ("The rate", "miscopied-given", "You used 0.1 for η; your sheet has 0.2."),
        ("The first input", "miscopied-given", "You used 0.9 for x₁; your sheet has 0.8."),
        (
            "Neurons are counted",
            "counted-from-zero",
            "You counted from 0; here the first position is number 1.",
        ),
    ],
)
def test_the_feedback_says_what_happened(story, mistake, said):
    [case] = [case for case in CASES if case["story"].startswith(story)]
    step = first_charged(checked(case))
    assert (step["mistake"], step["feedback"]) == (mistake, said)


def test_any_miscopy_of_any_given_costs_one_step_and_is_never_named_falsely():
    rng, named = random.Random(1), 0
    for _student in range(60):
        params = json.loads(json.dumps(NEURON))
        name = rng.choice(["x", "weights", "b", "eta", "target"])
        holder, at = (params[name], rng.randrange(3)) if isinstance(params[name], list) else (params, name)
        holder[at] = used = round(rng.choice([holder[at] + 0.1, holder[at] + 0.37, holder[at] * 10]), 2)
        marked = neuron_marked(delta_rule(**params))
        assert len(charged(marked)) == 1, params
        step = first_charged(marked)
        if step["feedback"].startswith("You used"):
            named += 1
            assert step["feedback"].startswith(f"You used {used:g} for ".replace("-", "−")), params
    assert named >= 45


def test_a_given_miscopied_in_one_step_only_is_named():
    marked = neuron_marked(delta_rule(**NEURON, rate_for_bias=0.8))
    assert charged(marked) == ["b_new"]
    assert "η" in first_charged(marked)["feedback"] and "0.8" in first_charged(marked)["feedback"]


def test_a_miscopy_that_first_shows_in_an_unwritten_step_is_charged_once():
    answers = delta_rule(**NEURON | {"x": [0.7, 1.3, 0.4]})
    marked = neuron_marked({name: text for name, text in answers.items() if name not in ("u", "y")})
    assert charged(marked) == ["error"]
    assert first_charged(marked)["feedback"] == "You used 1.3 for x₂; your sheet has −1.3."


def test_a_miscopy_and_a_slip_cost_two_steps():
    answers = delta_rule(**NEURON | {"x": [0.1, -1.3, 0.4]})
    assert charged(neuron_marked(answers | {"y_new": "0.871"})) == ["u", "y_new"]


@pytest.mark.parametrize(
    ("u", "mistake", "said"),
    [
        (0.42 - 0.32 - 0.25, "term-dropped", "You left out the term 0.35·(−1.3)."),
        (0.42 + 0.455 - 0.32 - 0.25, "term-sign", "You gave the term 0.35·(−1.3) the wrong sign."),
        (-0.065, "swapped-digits", "Two neighbouring digits are swapped."),
        (-0.742, None, "This is not right."),
    ],
)
def test_a_slip_inside_a_step(u, mistake, said):
    marked = neuron_marked(delta_rule(**NEURON, u=u))
    assert charged(marked) == ["u"]
    assert (first_charged(marked)["mistake"], first_charged(marked)["feedback"]) == (mistake, said)


def test_two_terms_are_not_called_the_same_term_as_one():
    params = {"chromosome": "01011110", "ranges": [[-2, 5], [1, 10]], "bits": [4, 4]}

    def mistake(integers):
        return first_charged(api.check("ga-decode", {"integers": integers}, params=params))["mistake"]

    assert mistake("4 12") == "term-dropped"  # each without its last term
    assert mistake("1 2") != "term-dropped"  # 5 without 4, but 14 without 8 + 4


def test_one_digit_of_a_long_number():
    answers = delta_rule(**NEURON)
    assert answers["y"] == "0.3532"
    assert first_charged(neuron_marked(answers | {"y": "0.383"}))["mistake"] == "digit"


def test_entries_listed_backwards_throughout_are_charged_once():
    params = {"chromosome": "010010100100", "ranges": [[-2, 5], [1, 10]], "bits": [6, 6]}
    answers = {"integers": "36 18", "resolution": "0.1429 0.1111", "values": "6.143 0"}
    marked = api.check("ga-decode", answers, params=params)
    assert charged(marked) == ["integers"]
    assert first_charged(marked)["mistake"] == "another-order"


def test_two_moved_points_are_two_slips():
    marked = mark(solve(gap, {"low": -5.3, "high": 2.1}), {"width": "10.571", "ratio": "-252.381"})
    assert charged(marked) == ["width", "ratio"]


def test_a_miscopied_symbol_of_a_schema_is_charged_once():
    key = api.solve("schema", seed=4)
    misread = key.params | {"schema": key.params["schema"].replace("*", "0", 1)}
    assert len(charged(mark(key, api.solve("schema", params=misread).answers(ENGLISH)))) == 1


def test_a_miscopied_bit_is_named():
    params = {"parents": ["110100101", "001011100"], "cut": 3, "cuts": [2, 6]}
    answers = {"one_point": "100011100, 001100101", "multi_point": "101011101, 000100100"}
    marked = api.check("ga-crossover", answers, params=params)
    assert charged(marked) == ["one_point"]
    assert "You used 100100101 for A; your sheet has 110100101." in first_charged(marked)["feedback"]


@exercise("gap", "Gap", topic="tests", draw=dict)
def gap(work, low=numbers(), high=numbers(), hidden=numbers(default=1)):
    work.require(low < high, "low must be below high")
    work.say("Take $a = @low$ and $b = @high$.")
    work.number("width", "Width", "w", (high - low) * hidden / 7)
    work.number("ratio", "Ratio", "r", low * hidden / high)


def test_a_student_goes_on_with_a_value_that_the_exercise_would_refuse():
    marked = mark(solve(gap, {"low": -5.3, "high": 2.1}), {"width": "-0.457", "ratio": "2.524"})
    assert charged(marked) == ["width"]
    assert first_charged(marked)["feedback"] == "You used 5.3 for a; your sheet has −5.3."


def worked_on(key, written=None, **changed):
    """The answers of a student who copies some parameters wrongly, and goes on whatever the exercise says."""

    class Heedless(Work):
        def require(self, *args, **options):
            pass

    work = key.exercise.run(
        key.exercise.arguments(key.exercise.read_params(key.params | changed)), Heedless()
    )
    return {
        step.name: step.kind.typed(step.cells, step.shape, decimals, ENGLISH)
        for step, decimals in zip(work.steps, key.decimals)
        if not written or step.name in written
    }


@pytest.mark.parametrize(
    ("id", "param", "miscopied"),
    [
        ("perceptron-training", "targets", lambda d: [8, *d[1:]]),
        ("perceptron-training", "targets", lambda d: [*d[:-1], 6]),
        ("gradient-descent", "squares", lambda a: [-a[0], a[1]]),
        ("gradient-descent", "cross", lambda _: 8),
        ("function-extrema", "interval", lambda ends: [-ends[0], ends[1]]),
        ("hopfield-hebb", "probe", lambda s: [0, *s[1:]]),
        ("ga-generation", "fitness", lambda formula: "-" + formula),
        ("ga-generation", "population", lambda rows: [rows[1], *rows[1:]]),
    ],
)
def test_a_miscopy_that_no_sheet_could_have_is_charged_once(id, param, miscopied):
    key = api.solve(id, seed=5000)
    assert len(charged(mark(key, worked_on(key, **{param: miscopied(key.params[param])})))) == 1


def test_a_miscopy_that_turns_an_unwritten_decision_is_charged_once():
    key = api.solve("som-epoch", seed=5001)
    [first, *others] = key.params["inputs"]
    inputs = [[first[0], -first[1], first[2]], *others]
    marked = mark(key, worked_on(key, ("w_winner_1", "distances_2", "distances_3"), inputs=inputs))
    assert charged(marked) == ["w_winner_1"]
    assert first_charged(marked)["feedback"].startswith("You used −0.6 where your sheet has 0.6")


@pytest.mark.parametrize(("right", "used"), [("11", "10.1"), ("292", "10"), ("292", "292.4")])
def test_a_miscopied_number_of_a_formula_is_charged_once(right, used):
    params = api.solve("ga-generation", seed=100, difficulty="hard").params
    formula = "292 - (x - 10)^2 - (y - 11)^2"
    key = api.solve("ga-generation", params=params | {"fitness": formula})
    written = ("fitness", "total_fitness", "fitness_new")
    marked = mark(key, worked_on(key, written, fitness=formula.replace(right, used)))
    assert charged(marked) == ["fitness"]


def test_a_miscopy_that_changes_an_unwritten_width_is_charged_once():
    params = {"centres": [-0.1, 1.4, 2.3, 3.9], "targets": [-4, 0.5, 1, 0.5], "queries": [1.3, 2.2]}
    key = api.solve("rbf-interpolation", params=params | {"patterns": 8})
    written = ("weights", "activations_1", "activations_2")
    marked = mark(key, worked_on(key, written, centres=[-0.1, 1.4, 2.3, -3.9]))
    assert charged(marked) == ["weights"]
    assert first_charged(marked)["feedback"].startswith("You used −3.9 where your sheet has 3.9")


def test_the_later_steps_choose_which_symbol_of_a_schema_was_miscopied():
    params = api.solve("schema", seed=300).params | {"schema": "****000010********"}
    key = api.solve("schema", params=params)
    marked = mark(key, worked_on(key, schema="****000010*1******"))
    assert charged(marked) == ["order"]
    assert first_charged(marked)["feedback"].startswith("You used ****000010*1****** where")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("{1, 2, 3}", "Something is missing from your set."),
        ("{1, 2, 3, 4, 5}", "Your set should not hold 4."),
        ("{4}", "This is not right."),
    ],
)
def test_a_set_that_is_partly_right_is_told_what_is_wrong(typed, said):
    key = api.solve("schema", seed=300)
    assert key.answers(ENGLISH)["instances"] == "{1, 2, 3, 5}"
    assert by_name(mark(key, {"instances": typed}))["instances"]["feedback"].startswith(said)


def test_a_wrong_column_is_called_one():
    key = api.solve("memory-matrix", seed=300)
    rows = np.reshape(key.steps[0].floats, key.steps[0].shape)
    rows[:, 1] += [17, 31, -53]
    assert first_charged(mark(key, {"memory": str(rows)}))["feedback"] == "Not right in column 2."


def test_a_slip_that_repeats_the_cell_beside_it_is_no_invention():
    key = api.solve("synapse-count", params={"layers": [10, 10, 8]})
    assert charged(mark(key, worked_on(key, layers=[10, 10, 10]))) == ["per_layer"]


def test_a_point_that_moved_before_rounding_is_not_put_down_to_a_given():
    answers = delta_rule(**NEURON)
    step = first_charged(neuron_marked(answers | {"delta": f"{float(answers['delta']) / 10:.3f}"}))
    assert step["mistake"] == "decimal-point"


def test_coarse_rounding_is_charged_once_where_the_calculators_values_go_on():
    key = api.solve("gradient-descent", seed=102, difficulty="hard")
    gradients = {"gradient_1": "1.68 4.33", "gradient_2": "1.98 2.43", "gradient_3": "1.95 1.52"}
    points = {"w_1": "-1.05 0.15", "w_2": "-1.22 -0.28", "w_3": "-1.42 -0.52"}
    assert charged(mark(key, gradients | points)) == ["gradient_1"]


def test_the_synthetic_student_who_heeds_no_range_goes_on():
    key = api.solve("ga-decode", params={"chromosome": "0110", "ranges": [[2, 5]], "bits": [4]})
    misreading = Misreading(Miscopy(Given("ranges", (0, 1), 5.0), -5.0), "sign")
    script = attempt(key, Student(misreading=misreading, is_heedless=True), Draw(0))
    assert float(script.answers["values"].strip("[]")) == pytest.approx(2 - 6 * 7 / 15, abs=0.005)


def test_rounding_does_not_pile_up_over_written_steps_to_hide_a_second_slip():
    key, answers = api.solve("lms-step", seed=0, difficulty="hard"), {}
    slips = {"u_1": lambda value: -value, "errors_final": lambda value: value + 0.02}

    def hand_back(step):
        decimals = key.decimals[len(answers)]
        values = [round(value, decimals) for value in step.floats]
        values[0] = slips.get(step.name, float)(values[0])
        answers[step.name] = " ".join(f"{value:.{decimals}f}" for value in values)
        return list(map(constant, values))

    key.exercise.run(key.arguments, Work(hand_back=hand_back))
    assert charged(mark(key, answers)) == list(slips)


def test_changes_that_give_the_same_work_are_all_listed():
    params = {"x": [0.5, -1], "weights": [[0.4, 0.3], [0.7, 0.9]], "b": [0.3, -0.3], "other_layer": [3, 4]}
    step = by_name(api.check("layer-forward", {"sums": "-0.3 -0.55"}, params=params))["sums"]
    assert step["mistake"] is None
    assert step["feedback"] == (
        "Not right at position 1. More than one slip would give this answer."
        " Check W₁₂: your sheet has 0.3, and 0.5 would give your answer."
        " Another possible cause: You left out the term 0.4·0.5."
    )


def test_a_bare_number_that_is_left_out_is_shown_in_its_sum():
    step = first_charged(neuron_marked(delta_rule(**NEURON, u=0.42 - 0.455 - 0.32)))
    assert step["feedback"] == "In 0.6·0.7 + 0.35·(−1.3) + (−0.8)·0.4 − 0.25, you left out 0.25."


def test_a_parameter_that_the_sheet_does_not_show_is_not_named():
    marked = mark(
        solve(gap, {"low": -5.3, "high": 2.1, "hidden": 43}), {"width": "35.943", "ratio": "-85.810"}
    )
    assert "43" not in json.dumps(marked.as_json()["steps"][0]["feedback"])


def test_two_givens_that_fit_equally_are_both_pointed_to_and_neither_is_blamed():
    feedback = first_charged(mark(solve(gap, {"low": 1.35, "high": 8.75}), {"width": "0.9143"}))["feedback"]
    assert "You used" not in feedback and "Check a:" in feedback and "Check b:" in feedback


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        # The width is 14, as with a = −10 or b = 7. Only 7 looks like its given.
        ({"resolution": "0.4516"}, ["Check the 4 ", "Check the −7 "]),
        ({"resolution": "0.4516", "values": "1.129"}, ["Check the 4 ", "Check the −7 "]),
        ({"resolution": "0.4516", "values": "-1.871"}, ["You used −10 "]),
    ],
)
def test_one_end_of_a_range_is_blamed_only_if_the_other_does_not_give_the_same_work(answers, said):
    params = {"chromosome": "10010", "ranges": [[-7, 4]], "bits": [5]}
    marked = api.check("ga-decode", {"integers": "18"} | answers, params=params)
    assert charged(marked) == ["resolution"]
    assert re.findall(r"(?:Check the|You used) \S+ ", first_charged(marked)["feedback"]) == said


def test_a_later_step_shows_the_miscopy_behind_a_decision():
    @exercise("sign", "Sign", topic="tests", draw=dict)
    def sign(work, x=numbers(), limit=numbers()):
        work.say("Take $x = @x$ and $t = @limit$.")
        work.state("above", "Above?", "y", int(x > limit), (0, 1))
        work.number("square", "Square", "s", x * x)

    marked = mark(solve(sign, {"x": 2.345, "limit": 2.5}), {"above": "1", "square": "8.673"})
    assert charged(marked) == ["above"]
    assert first_charged(marked)["feedback"] == "You used 2.945 for x; your sheet has 2.345."


def test_the_exercise_is_never_run_on_a_value_that_it_does_not_allow():
    @exercise("decay", "Decay", topic="tests", draw=dict)
    def decay(work, factor=numbers(low=0.1, high=0.9), count=wholes(low=1, high=9)):
        seen.append((float(factor), count))
        work.number("rate", "Rate", "r", float(factor) ** count)
        work.number("half", "Half", "h", float(factor) / count)

    seen = []
    mark(solve(decay, {"factor": 0.8, "count": 3}), {"rate": "5.832", "half": "0.6"})
    assert len(set(seen)) > 3
    assert all(0.1 <= factor <= 0.9 and 1 <= count <= 9 for factor, count in seen)


@pytest.mark.parametrize("wild", ["1e15", "-1e15", "1e-15", "0"])
def test_wild_values_in_every_cell_are_marked(wild):
    for id in ("backprop-step", "least-squares", "rbf-gradient", "ga-decode", "gradient-descent"):
        key = api.solve(id, seed=2)
        answers = {step.name: " ".join([wild] * len(step.cells)) for step in key.steps}
        assert mark(key, answers).score <= 0.25


ODD_VALUES = [
    "0",
    "1",
    "-1",
    "?",
    "7",
    "0.5",
    "1e14",
    "-1e14",
    "1e-14",
    "99999.99999",
    "1/3",
    "1e99",
    "1e-99",
]


def test_no_mix_of_odd_cells_breaks_the_marking():
    rng = random.Random(3)
    for id in exercise_ids():
        if (key := api.solve(id, seed=rng.randrange(99))).exercise.by_computer:
            continue
        for _student in range(2):
            answers, share = key.answers(ENGLISH), rng.choice([0.05, 0.3, 1])
            for name, text in answers.items():
                answers[name] = re.sub(
                    r"-?[\d.]+",
                    lambda n, share=share: rng.choice(ODD_VALUES) if rng.random() < share else n[0],
                    text,
                )
            marked = mark(key, answers)
            assert all(0 <= step["score"] <= step["max_score"] for step in marked.as_json()["steps"]), (
                id,
                answers,
            )


def test_marking_is_repeatable_and_every_cause_has_a_description():
    case = CASES[3]
    assert checked(case).as_json() == checked(case).as_json()
    key = api.solve("vectors", seed=1)
    assert all(describe(key, id) for id in GENERIC_MISTAKES)
    manual = (Path(__file__).parents[2] / "docs/reference/marking.md").read_text(encoding="utf-8")
    assert [id for id in GENERIC_MISTAKES if f"`{id}`" not in manual] == []


@exercise("square", "Square", topic="tests", draw=dict)
def square(work, x=numbers(), w=numbers(2)):
    work.say("Take $x = @x$ and $w = @w$.")
    work.number("squares", "Squares", "d", (x - w) ** 2)


def told_of_squares(typed, **params):
    return first_charged(mark(solve(square, params), {"squares": typed}))


def test_a_sign_lost_inside_a_square_is_named():
    step = told_of_squares("1.44 2.25", x=0.8, w=[0.4, 0.7])
    assert step["feedback"] == "You used −0.8 for x; your sheet has 0.8."


def test_an_exact_value_is_not_said_to_be_rounded_to_another():
    assert told_of_squares("0.160 0.030", x=0.8, w=[0.4, 0.6])["mistake"] != "rounded-too-far"


def test_a_miscopied_number_of_a_row_is_charged_once():
    key = api.solve("memory-crosstalk", seed=7002, difficulty="hard")
    assert key.params["cue"] == 3
    assert charged(mark(key, worked_on(key, cue=1))) == ["overlaps"]


def test_a_product_that_a_slip_moves_off_zero_is_not_orthogonal():
    key = api.solve("vector-similarity", seed=7004, difficulty="easy")
    assert charged(mark(key, {"unit_x": "0.8944 -0.4742", "orthogonal": "{}"})) == ["unit_x"]


def test_whole_wrong_rows_are_called_rows():
    key = api.solve("memory-matrix", seed=300)
    rows = np.reshape(key.steps[0].floats, key.steps[0].shape)
    rows[::2] += np.arange(rows.shape[1]) ** 2 + [[17], [31]]
    assert first_charged(mark(key, {"memory": str(rows)}))["feedback"] == "Not right in rows 1, 3."
