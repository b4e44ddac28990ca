import re

from ...engine.encoding import gray_to_binary, split_genes
from ...engine.numerals import from_base
from ...engine.variation import crossed_population, drawn_below, paired
from ...templates.substitution import latex_name
from .. import (
    Array,
    Code,
    Draw,
    Params,
    Text,
    Value,
    Work,
    _,
    bitstring,
    exercise,
    expression,
    given,
    numbered,
    numbers,
    option,
    wholes,
)
from ._objective import evaluated
from ._operators import common_length, crossing, mutated, placed_cuts, state_cut, strips_figure
from ._wheel import draw_spins, proportional_probabilities, spin, state_roulette

CODINGS = {
    "binary": _("Each gene is a binary number, with its most significant bit on the left."),
    "gray": _("Each gene is in reflected Gray code, with its most significant bit on the left."),
    "ones": _("A gene's value is the number of ones in it."),
}


def _phenotype(chromosome: str, bits: list[int], coding: str, two: Value) -> list[Value]:
    """With `two` a Term, the working shows its powers."""
    genes = split_genes(chromosome, bits)
    if coding == "ones":
        return [gene.count("1") for gene in genes]
    return [from_base(gray_to_binary(gene) if coding == "gray" else gene, two) for gene in genes]


def _draw_fitness(draw: Draw, names: list[str], tops: list[int]) -> str:
    """A hill that is positive for every chromosome."""
    peaks = [draw.integers(1, max(1, top - 1)) for top in tops]
    squares = [f"({name} - {peak})^2" for name, peak in zip(names, peaks)]
    deepest = sum(max(peak, top - peak) ** 2 for peak, top in zip(peaks, tops))
    if len(names) == 1 and deepest > 60 and draw.chance(0.5):
        return f"{draw.integers(4, 20) * 50}/({squares[0]} + {deepest // 4 + draw.integers(1, 20)})"
    return " - ".join([str(deepest + deepest // 4 + draw.integers(5, 30)), *squares])


def draw(draw: Draw) -> Params:
    count = draw.size("individuals", easy=4, normal=(4, 5), hard=6)
    coding = draw.setting(
        "coding", draw.choice(draw.level(["binary", "ones"], ["binary"], ["binary", "gray"]))
    )
    genes = 1 if coding == "ones" else draw.size("variables", easy=1, normal=(1, 2), hard=2)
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
    return {
        "fitness": counting if coding == "ones" else _draw_fitness(draw, names, tops),
        "variables": names,
        "bits": bits,
        "population": [draw.bits(length) for _individual in range(count)],
        "selection_draws": draw_spins(draw, count),
        "pc": draw.choice([0.5, 0.6, 0.7]),
        "crossover_draws": draw_spins(draw, count),
        "cuts": draw.integers(1, length - 1, count // 2),
        "mutations": [
            [i, draw.integers(1, length)]
            for i in sorted(draw.sample(range(1, count + 1), min(count, draw.level(1, 2, 3))))
        ],
        "coding": coding,
    }


@exercise("ga-generation", _("One generation of a genetic algorithm"), topic="genetic", draw=draw)
def ga_generation(
    work: Work,
    fitness: str = expression(),
    variables: list[str] = expression("variables"),
    bits: list[int] = wholes("variables", low=1, high=24),
    population: list[str] = bitstring("individuals"),
    selection_draws: Array = numbers("individuals", low=0, high=1),
    pc: Value = numbers(low=0, high=1),
    crossover_draws: Array = numbers("individuals", low=0, high=1),
    cuts: list[int] = wholes(None, low=1),
    mutations: list[list[int]] | None = wholes(None, 2, low=1, default=None),
    coding: str = option(*CODINGS),
) -> None:
    count, length, mates = len(population), common_length(work, population), drawn_below(crossover_draws, pc)
    flips = [[bit - 1 for who, bit in mutations or [] if who == i + 1] for i in range(count)]
    are_names = all(re.fullmatch(r"[a-df-z]\d?", name) for name in variables)
    work.require(
        are_names and len(set(variables)) == len(bits), "'variables' needs different names like x or x1"
    )
    work.require(length == sum(bits), f"each chromosome needs {sum(bits)} bits, the sum of 'bits'")
    work.require(max(cuts) < length, f"each cut must be below the chromosomes' length, {length}")
    work.require(len(cuts) >= len(mates) // 2, f"{len(mates) // 2} pairs mate, and each needs one of 'cuts'")
    work.require(
        all(who <= count and bit <= length for who, bit in mutations or []),
        f"a mutation is [chromosome, bit], up to [{count}, {length}]",
    )
    function = work.read_formula(fitness, variables)
    symbols = [latex_name(name) for name in variables]
    start = evaluated(function, variables, [_phenotype(each, bits, coding, 2) for each in population])
    work.require(min(start) >= 0 and any(start), "no fitness may be negative, and one must be above 0")

    work.say(_("Carry out one generation of a genetic algorithm with the fitness $$f = @f$$", f=function))
    layout = [
        _("@name (@n bits)", name=Text(f"${symbol}$", {}), n=size) for symbol, size in zip(symbols, bits)
    ]
    work.say(_("From left to right, a chromosome has genes for these whole numbers: @genes.", genes=layout))
    work.table(
        ["$i$", _("Chromosome $v_i$"), _("Selection draw $r_i$"), _("Crossover draw $c_i$")],
        numbered(map(Code, population), selection_draws, crossover_draws),
    )
    work.say(_("**Selection.** The roulette draw $r_i$ fills place $i$ of the new population."))
    work.say(
        _(
            "**Crossover.** The chromosome in place $i$ mates if $c_i < P_c = @pc$. Mates are paired in "
            "order, and an odd one out stays as it is. The pairs take the cuts $@cuts:list$ in turn; some "
            "cuts may be left over. Each place keeps its own bits up to the cut."
        )
    )
    changes = [_("bit @bit in place @place", bit=bit, place=who) for who, bit in mutations or []]
    if changes:
        work.say(_("**Mutation.** After crossover, flip @changes.", changes=changes))
    else:
        work.say(_("**Mutation.** No bit flips in this generation."))
    work.convention(CODINGS[coding])
    if coding == "gray":
        work.convention(_("A binary bit is the exclusive or of the Gray bits up to its position."))
    work.convention(_("Selection probabilities are in proportion to fitness."))
    state_roulette(work)
    state_cut(work)

    if coding == "gray" and work.mistake("gray-ignored", _("You read the Gray code as plain binary.")):
        coding = "binary"

    def scored(chromosomes: list[str], suffix: str, prime: str, labels: list[Text]) -> tuple[Array, Value]:
        if coding == "gray":
            binary = [" ".join(map(gray_to_binary, split_genes(each, bits))) for each in chromosomes]
            work.explain(_("In binary the genes are @genes.", genes=[Code(each) for each in binary]))
        else:
            genes = [Code(" ".join(split_genes(each, bits))) for each in chromosomes]
            work.explain(_("The genes are @genes.", genes=genes))
        rows = [_phenotype(each, bits, coding, given(2) if len(bits) == 1 else 2) for each in chromosomes]
        formula = f"({', '.join(symbol + prime for symbol in symbols)})"
        if len(bits) == 1:
            rows, formula = [row[0] for row in rows], formula[1:-1]
        values = work.whole("values" + suffix, labels[0], formula, rows).reshape(count, len(bits))
        scores = work.number(
            "fitness" + suffix, labels[1], "f_i" + prime, evaluated(function, variables, values)
        )
        total = work.number(
            "total_fitness" + suffix, labels[2], rf"F{prime} = \sum_i f_i{prime}", scores.sum()
        )
        return scores, total

    several = len(bits) > 1
    first = (
        _("Variables, with a row per chromosome") if several else _("Variable of each chromosome, in order")
    )
    scores, total = scored(population, "", "", [first, _("Fitness of each chromosome"), _("Total fitness")])
    work.prefer(len(set(population)) == count and len(mates) > 1, "too little happens in the generation")
    parents = [
        population[i] for i in spin(work, proportional_probabilities(work, scores, total), selection_draws)
    ]

    work.explain(_("The new population starts as @parents.", parents=[Code(each) for each in parents]))
    if mates:
        work.explain(_("Draws below $@pc$: $@low:list$.", low=list(crossover_draws[mates])))
    mates = work.members("mates", _("Places chosen to mate, any odd one out included"), "M", mates, count)
    if work.mistake(
        "selection-ignored", _("You crossed the old population instead of the selected parents.")
    ):
        parents = population
    places = placed_cuts(work, cuts, length)
    for (i, j), cut in zip(paired(mates), places):
        work.explain(_("Places @i and @j swap their bits after position @cut.", i=i + 1, j=j + 1, cut=cut))
        labels = [f"$u_{{{k + 1}}}{prime}$" for prime in ("", "'") for k in (i, j)]
        strips = crossing(labels, parents[i], parents[j], [cut])
        work.illustrate(*strips_figure(_("A pair of parents, and below them their offspring."), strips))
    crossed = crossed_population(parents, mates, places)
    work.prefer(sorted(crossed) != sorted(parents), "crossover changes nothing")
    crossed = work.bits("after_crossover", _("Population after crossover, place by place"), "u'", crossed)
    if changes:
        work.explain(_("Now flip @changes.", changes=changes))
    label = _("Population after mutation, place by place")
    final = work.bits("after_mutation", label, "v'", mutated(work, crossed, flips))
    first = _("New variables, with a row per chromosome") if several else _("New variable of each chromosome")
    scored(final, "_new", "'", [first, _("New fitness of each chromosome"), _("New total fitness")])
