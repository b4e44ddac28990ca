"""Students who work back-propagation and the SOM on floats, written apart from the product."""

import math


class Paper:
    """Rounds as the sheet says, writes most steps down, and goes on with rounded or calculator values."""

    def __init__(self, solved, rng):
        self.decimals = {step["name"]: step["decimals"] for step in solved["steps"]}
        self.rng = rng
        self.rounds = rng.choice([0, 0.5, 1])
        self.skips = rng.choice([0, 0.4])
        self.answers = {}

    def write(self, name, value):
        def each(change, value):
            return [each(change, cell) for cell in value] if isinstance(value, list) else change(value)

        places = self.decimals[name]
        if self.rng.random() >= self.skips:
            self.answers[name] = str(each(lambda cell: round(cell, places), value))
        return each(lambda cell: round(cell, places) if self.rng.random() < self.rounds else cell, value)


def backprop(p, paper):
    def nets(weights, biases, inputs):
        return [sum(w * x for w, x in zip(row, inputs)) - b for row, b in zip(weights, biases)]

    def squash(nets):
        return [1 / (1 + math.exp(-u)) for u in nets]

    def stepped(weights, deltas, inputs):
        return [[w + eta * delta * x for w, x in zip(row, inputs)] for row, delta in zip(weights, deltas)]

    write, eta = paper.write, p["eta"]
    h = write("y_hidden", squash(write("u_hidden", nets(p["w_hidden"], p["b_hidden"], p["x"]))))
    y = write("y_output", squash(write("u_output", nets(p["w_output"], p["b_output"], h))))
    out = write("delta_output", [(d - o) * o * (1 - o) for d, o in zip(p["targets"], y)])
    back = [sum(delta * row[j] for delta, row in zip(out, p["w_output"])) for j in range(len(h))]
    hid = write("delta_hidden", [o * (1 - o) * total for o, total in zip(h, back)])
    v = write("w_output_new", stepped(p["w_output"], out, h))
    c = write("b_output_new", [b - eta * delta for b, delta in zip(p["b_output"], out)])
    w = write("w_hidden_new", stepped(p["w_hidden"], hid, p["x"]))
    b = write("b_hidden_new", [b - eta * delta for b, delta in zip(p["b_hidden"], hid)])
    write("y_output_new", squash(nets(v, c, squash(nets(w, b, p["x"])))))


def som(p, paper):
    weights = list(p["weights"])
    for k, x in enumerate(p["inputs"], start=1):
        distances = paper.write(f"distances_{k}", [math.dist(x, w) ** 2 for w in weights])
        best = paper.write(f"winner_{k}", distances.index(min(distances)) + 1) - 1
        moved = [(1 - p["alpha"]) * w + p["alpha"] * value for w, value in zip(weights[best], x)]
        weights[best] = paper.write(f"w_winner_{k}", moved)
    paper.write("weights_final", weights)


STUDENTS = {"backprop-step": backprop, "som-epoch": som}


def answers(solved, rng):
    paper = Paper(solved, rng)
    STUDENTS[solved["exercise"]](solved["params"], paper)
    return paper.answers
