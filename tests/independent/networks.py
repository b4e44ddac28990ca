"""Neurons and forward passes."""

from .formulas import ACTIVATIONS, nets


def mlp(p, paper):
    signal = p["x"]
    for layer, (weights, biases) in enumerate(zip(p["weights"], p["biases"]), start=1):
        is_last = layer == len(p["weights"])
        f = ACTIVATIONS[p["output_activation" if is_last else "hidden_activation"]]
        us = paper.write(f"u_{layer}", nets(paper, weights, biases, signal))
        signal = paper.write("y" if is_last else f"h_{layer}", [f(u) for u in us])


def dynamic(p, paper):
    states = [p["start"]]
    for k, x in enumerate(p["inputs"], start=1):
        states.append(paper.write(f"u_{k}", paper.dot(p["w"], x, states[-1])))
    paper.write("y", [ACTIVATIONS[p["activation"]](u) for u in states[1:]])


def layer(p, paper):
    sums = paper.write("sums", [paper.dot(row, p["x"]) for row in p["weights"]])
    us = paper.write("u", [paper.add(total, -b) for total, b in zip(sums, p["b"])])
    paper.write("y", [ACTIVATIONS[p["activation"]](u) for u in us])
    inputs, neurons = p["other_layer"]
    paper.write("size", [neurons, inputs])


STUDENTS = {"mlp-forward": mlp, "dynamic-neuron": dynamic, "layer-forward": layer}
