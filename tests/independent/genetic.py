"""Genetic algorithms."""

from itertools import accumulate
from operator import xor

from .formulas import position
from .paper import DoesNotFit


def integers(paper, chromosome, lengths, coding):
    if sum(lengths) != len(chromosome) or min(lengths) < 1:
        raise DoesNotFit(lengths)
    held = []
    for length, end in zip(lengths, accumulate(lengths)):
        bits = [int(bit) for bit in chromosome[end - length : end]]
        if coding == "gray":
            bits = list(accumulate(bits, xor))
        worth = [1 if coding == "ones" else 2**power for power in reversed(range(length))]
        held.append(paper.dot(bits, worth))
    return held


def decoded(paper, name, chromosome, ranges, lengths, coding):
    held = paper.write("integers", integers(paper, chromosome, lengths, coding))
    steps = paper.write("resolution", [paper.add(b, -a) / (2**n - 1) for (a, b), n in zip(ranges, lengths)])
    return paper.write(name, [paper.add(a, k * step) for (a, _), k, step in zip(ranges, held, steps)])


def spun(paper, fitness, draws):
    def sector(draw):
        for at, q in enumerate(cumulative):
            if draw <= round(q, 9):
                return at
        raise DoesNotFit(draw)

    total = paper.write("total_fitness", paper.add(*fitness))
    shares = paper.write("probabilities", [f / total for f in fitness])
    cumulative = paper.write("cumulative", list(accumulate(shares, paper.add)))
    return paper.choose("selected", [sector(draw) for draw in draws], len(fitness))


def decode(p, paper):
    decoded(paper, "values", p["chromosome"], p["ranges"], p["bits"], p["coding"])


def roulette(p, paper):
    parents = spun(paper, p["fitness"], p["draws"])
    paper.write("mean_selected", paper.add(*(p["fitness"][at] for at in parents)) / len(parents))


def dispatch(p, paper):
    count = len(p["limits"])
    lengths = [len(p["chromosome"]) // count] * count
    outputs = decoded(paper, "outputs", p["chromosome"], p["limits"], lengths, "binary")
    fuel = [paper.add(c * x * x, b * x, a) for x, (a, b, c) in zip(outputs, p["coefficients"])]
    costs = paper.write("costs", [burnt * price for burnt, price in zip(fuel, p["prices"])])
    paper.write("scaled_fitness", 1000 / paper.write("total_cost", paper.add(*costs)))


def generation(p, paper):
    def assessed(suffix, population):
        rows = [integers(paper, each, p["bits"], p["coding"]) for each in population]
        if len(p["variables"]) > 1:
            rows = paper.write("values" + suffix, rows)
        else:
            rows = [[x] for x in paper.write("values" + suffix, [x for (x,) in rows])]
        return paper.write(
            "fitness" + suffix, [eval(formula, dict(zip(p["variables"], row))) for row in rows]
        )

    formula = p["fitness"].format(*p["coefficients"]).replace("^", "**")
    count, length = len(p["population"]), len(p["population"][0])
    parents = spun(paper, assessed("", p["population"]), p["selection_draws"])
    places = [p["population"][at] for at in parents]
    mates = paper.choose("mates", [at for at, c in enumerate(p["crossover_draws"]) if c < p["pc"]], count)
    for i, j, cut in zip(mates[::2], mates[1::2], p["cuts"]):
        k = position(cut, length - 1) + 1
        places[i], places[j] = places[i][:k] + places[j][k:], places[j][:k] + places[i][k:]
    places = paper.write("after_crossover", places)
    for place, bit in p["mutations"]:
        i, k = position(place, count), position(bit, length)
        places[i] = places[i][:k] + "10"[int(places[i][k])] + places[i][k + 1 :]
    fitness = assessed("_new", paper.write("after_mutation", places))
    paper.write("total_fitness_new", paper.add(*fitness))


def schema_theorem(p, paper):
    write, schema, fitness = paper.write, p["schema"], p["fitness"]
    fixed = [at for at, symbol in enumerate(schema) if symbol != "*"]
    fitting = [i for i, bits in enumerate(p["population"]) if all(bits[at] == schema[at] for at in fixed)]
    members = paper.choose("instances", fitting, len(fitness))
    own = write("schema_fitness", paper.add(*(fitness[i] for i in members)) / len(members))
    mean = write("mean_fitness", paper.add(*fitness) / len(fitness))
    uncut = write("crossover_survival", paper.add(1, -p["pc"] * (fixed[-1] - fixed[0]) / (len(schema) - 1)))
    unflipped = write("mutation_survival", paper.add(1, -p["pm"]) ** len(fixed))
    write("copies", len(members) * own / mean * uncut * unflipped)


STUDENTS = {
    "ga-decode": decode,
    "ga-roulette": roulette,
    "ga-dispatch": dispatch,
    "ga-generation": generation,
    "schema-theorem": schema_theorem,
}
