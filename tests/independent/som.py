"""Self-organising maps."""

from .formulas import least, moved


def distances(paper, x, weights):
    return [paper.squared_distance(x, w) for w in weights]


def epoch(p, paper):
    weights = list(p["weights"])
    for k, x in enumerate(p["inputs"], start=1):
        nearest = least(paper.write(f"distances_{k}", distances(paper, x, weights)))
        best = paper.choose(f"winner_{k}", nearest, len(weights))
        weights[best] = paper.write(f"w_winner_{k}", moved(paper, weights[best], x, p["alpha"]))
    paper.write("weights_final", weights)


def grid(p, paper):
    def moves(j, k):
        return sum(abs(a - b) for a, b in zip(divmod(j, p["columns"]), divmod(k, p["columns"])))

    x, weights = p["x"], list(p["weights"])
    count = len(weights)
    best = paper.choose("winner", least(paper.write("distances", distances(paper, x, weights))), count)
    near = paper.choose("neighbours", [j for j in range(count) if 0 < moves(j, best) <= p["radius"]], count)
    winner = paper.write("w_winner", moved(paper, weights[best], x, p["alpha"]))
    for j in near:
        weights[j] = moved(paper, weights[j], x, p["alpha_neighbours"])
    weights[best] = winner
    paper.write("weights_final", weights)


def clustering(p, paper):
    alpha = paper.write("alpha_next", p["factor"] * p["alpha"])
    weights = p["weights"]
    for k, x in enumerate(p["inputs"], start=1):
        best = least(paper.write(f"distances_{k}", distances(paper, x, weights)))
        rows = [moved(paper, w, x, alpha) if j == best else w for j, w in enumerate(weights)]
        weights = paper.write(f"weights_{k}", rows)
    final = paper.write("distances_final", [distances(paper, x, weights) for x in p["inputs"]])
    paper.choose("clusters", [least(row) for row in final], len(weights))


STUDENTS = {"som-epoch": epoch, "som-grid": grid, "som-clustering": clustering}
