"""Learning with a teacher."""

from .formulas import logistic, nets


def stepped(paper, weights, change, inputs):
    return [paper.add(w, change * x) for w, x in zip(weights, inputs)]


def backprop(p, paper):
    def squash(us):
        return [logistic(u) for u in us]

    def new_weights(weights, deltas, inputs):
        return [stepped(paper, row, eta * delta, inputs) for row, delta in zip(weights, deltas)]

    def new_biases(biases, deltas):
        return [paper.add(b, -eta * delta) for b, delta in zip(biases, deltas)]

    write, eta = paper.write, p["eta"]
    h = write("y_hidden", squash(write("u_hidden", nets(paper, p["w_hidden"], p["b_hidden"], p["x"]))))
    y = write("y_output", squash(write("u_output", nets(paper, p["w_output"], p["b_output"], h))))
    out = write("delta_output", [paper.add(d, -o) * o * (1 - o) for d, o in zip(p["targets"], y)])
    hid = write("delta_hidden", [o * (1 - o) * paper.dot(out, vs) for o, vs in zip(h, zip(*p["w_output"]))])
    v = write("w_output_new", new_weights(p["w_output"], out, h))
    c = write("b_output_new", new_biases(p["b_output"], out))
    w = write("w_hidden_new", new_weights(p["w_hidden"], hid, p["x"]))
    b = write("b_hidden_new", new_biases(p["b_hidden"], hid))
    write("y_output_new", squash(nets(paper, v, c, squash(nets(paper, w, b, p["x"])))))


def lms(p, paper):
    w, b, eta = p["weights"], p["b"], p["eta"]
    patterns = list(zip(p["inputs"], p["targets"]))
    for k, (x, d) in enumerate(patterns, start=1):
        u = paper.write(f"u_{k}", paper.dot(w, x, -b))
        error = paper.write(f"error_{k}", paper.add(d, -u))
        w = paper.write(f"w_{k}", stepped(paper, w, eta * error, x))
        b = paper.write(f"b_{k}", paper.add(b, -eta * error))
    errors = paper.write("errors_final", [d - paper.dot(w, x, -b) for x, d in patterns])
    paper.write("cost", paper.dot(errors, errors) / 2)


def delta_rule(p, paper):
    write, x, eta = paper.write, p["x"], p["eta"]
    y = write("y", logistic(write("u", paper.dot(p["weights"], x, -p["b"]))))
    error = write("error", paper.add(p["target"], -y))
    delta = write("delta", error * y * (1 - y))
    w = write("w_new", stepped(paper, p["weights"], eta * delta, x))
    b = write("b_new", paper.add(p["b"], -eta * delta))
    write("y_new", logistic(paper.dot(w, x, -b)))


def perceptron(p, paper):
    w = p["weights"]
    for epoch in range(1, int(p["epochs"]) + 1):
        for k, (x, d) in enumerate(zip(p["inputs"], p["targets"]), start=1):
            u = paper.write(f"u_{epoch}_{k}", paper.dot(w, x))
            y = 1 if round(u, 9) > 0 else -1
            name = f"w_epoch_{epoch}" if k == len(p["inputs"]) else f"w_{epoch}_{k}"
            w = paper.write(name, stepped(paper, w, p["eta"] * (d - y), x))


STUDENTS = {
    "backprop-step": backprop,
    "lms-step": lms,
    "delta-rule-sigmoid": delta_rule,
    "perceptron-training": perceptron,
}
