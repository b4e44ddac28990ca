"""A population, its fitness function and the random numbers of one generation."""

from collections.abc import Callable

from ...engine.variation import drawn_below
from .. import Array, Draw, Params
from ._roulette import draw_spins

SEARCHES = 20


def _first_fitting(propose: Callable[[], Array], fits: Callable[[Array], bool]) -> Array:
    """Redrawing one parameter here costs far less than solving a variant that is then refused."""
    return next((each for _try in range(SEARCHES) if fits(each := propose())), None) or propose()


def _draw_fitness(draw: Draw, names: list[str], tops: list[int]) -> str:
    """A hill that is positive for every chromosome."""
    peaks = [draw.integers(1, max(1, top - 1)) for top in tops]
    squares = [f"({name} - {peak})^2" for name, peak in zip(names, peaks)]
    deepest = sum(max(peak, top - peak) ** 2 for peak, top in zip(peaks, tops))
    if len(names) == 1 and deepest > 60 and draw.chance(0.5):
        return f"{draw.integers(4, 20) * 50}/({squares[0]} + {deepest // 4 + draw.integers(1, 20)})"
    return " - ".join([str(deepest + deepest // 4 + draw.integers(5, 30)), *squares])


def draw_generation(draw: Draw) -> Params:
    count = draw.size("individuals", easy=4, normal=4, hard=6)
    coding = draw.setting("coding", draw.level("ones", "binary", "gray"))
    genes = 1 if coding == "ones" else draw.size("variables", easy=1, normal=1, hard=2)
    genes = draw.size("variables", genes, genes, genes)
    names = draw.setting(
        "variables", list("xyz"[:genes]) if genes < 4 else [f"x{k + 1}" for k in range(genes)]
    )
    each = 8 if coding == "ones" else 5 if genes == 1 else draw.level(3, 3, 4)
    length = len(draw.setting("population", ["0" * each * genes])[0])
    bits = draw.setting("bits", [(length + k) // genes for k in range(genes)])
    length = sum(bits)
    tops = [size if coding == "ones" else 2**size - 1 for size in bits]
    counting = f"{draw.integers(2, 9)}*({' + '.join(names)}) + {draw.integers(1, 12)}"
    pc = draw.setting("pc", draw.choice([0.5, 0.6, 0.7]))
    return {
        "fitness": counting if coding == "ones" else _draw_fitness(draw, names, tops),
        "variables": names,
        "bits": bits,
        "population": _first_fitting(
            lambda: [draw.bits(length) for _individual in range(count)], lambda each: len(set(each)) == count
        ),
        "selection_draws": draw_spins(draw, count),
        "pc": pc,
        "crossover_draws": _first_fitting(
            lambda: draw_spins(draw, count), lambda each: len(drawn_below(each, pc)) > 1
        ),
        "cuts": draw.integers(1, length - 1, count // 2),
        "mutations": [
            [i, draw.integers(1, length)]
            for i in sorted(draw.sample(range(1, count + 1), min(count, draw.level(1, 2, 3))))
        ],
        "coding": coding,
    }
