from ...engine.arithmetic import argmax, argmin, sqrt
from ...engine.som import moved_towards
from ...engine.vectors import squared_distance
from .. import Array, Draw, Params, Value, Work, _, exercise, numbers


def draw(draw: Draw) -> Params:
    count = draw.size("patterns", easy=2, normal=3, hard=4)
    neurons = draw.size("neurons", easy=2, normal=(2, 3), hard=3)
    n = draw.size("dimensions", easy=2, normal=(2, 3), hard=(3, 4))
    return {
        "inputs": draw.decimals(0, 1, (count, n)),
        "weights": draw.decimals(0.1, 0.9, (neurons, n)),
        "alpha": draw.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]),
    }


@exercise("som-epoch", _("One epoch of a self-organising map"), topic="som", draw=draw, chance=0.15)
def som_epoch(
    work: Work,
    inputs: Array = numbers("patterns", "dimensions"),
    weights: Array = numbers("neurons", "dimensions"),
    alpha: Value = numbers(low=0, high=1),
) -> None:
    work.say(_("A Kohonen layer starts from these weights, with a row per neuron: $$W = @weights$$"))
    work.say(_(r"Present each input once, in order, at the learning rate $\alpha = @alpha$."))
    work.table(["$k$", _("Input $x_k$")], enumerate(inputs, start=1))
    work.convention(_("The neuron at the least squared distance wins; on a tie, the first."))
    work.convention(_(r"Only the winner learns, before the next input: $w \leftarrow w + \alpha (x - w)$."))

    stale = work.mistake("stale-weights", _("You measured from the starting weights, not the updated ones."))
    rooted = work.mistake("not-squared", _("You gave the distances; the squared distances were asked for."))
    farthest = work.mistake(
        "largest-distance", _("You chose the largest distance; the nearest has the least.")
    )
    away = work.mistake(
        "update-sign", _("You moved the winner away from the input, with $w - x$ for $x - w$.")
    )
    losers_too = work.mistake("losers-updated", _("You moved every neuron; only the winner learns."))

    current = weights.copy()
    for k, x in enumerate(inputs, start=1):
        squared = squared_distance(x, weights if stale else current)
        distances = work.number(
            f"distances_{k}",
            _("Squared distance from $x_@k$ to each neuron", k=k),
            rf"D_j = \|x_{{{k}}} - w_j\|^2",
            sqrt(squared) if rooted else squared,
        )
        work.prefer(list(distances).count(distances[argmin(distances)]) == 1, "two neurons tie")
        best = argmax(distances) if farthest else argmin(distances)
        best = work.index(
            f"winner_{k}", _("Winner for $x_@k$", k=k), r"c = \argmin_j D_j", best, len(weights)
        )
        moved = work.number(
            f"w_winner_{k}",
            _("That winner's new weights"),
            rf"w_c' = w_c + \alpha (x_{{{k}}} - w_c)",
            moved_towards(current[best], x, -alpha if away else alpha),
            old=current[best],
        )
        if losers_too:
            current = moved_towards(current, x, alpha)
        current[best] = moved
    work.number("weights_final", _("All weights at the end of the epoch"), "W'", current, old=weights)
