"""Costs, gradient descent, and the delta rule of a single neuron. Inputs have a row per pattern."""

import numpy as np

from .arithmetic import Array, Value, exact_array, exactly
from .neurons import with_bias
from .vectors import squared_distance, squared_norm


@exactly
def descent_step(w: Value, eta: Value, gradient: Value) -> Value:
    return w - eta * gradient


@exactly
def delta_step(weights: Array, eta: Value, delta: Value, x: Array) -> Array:
    """w + ηδx. For a step function or a linear neuron, δ is the error d − y."""
    return weights + eta * delta * x


@exactly
def updated_biases(biases: Value, eta: Value, deltas: Value, bias_input: int = -1) -> Value:
    return with_bias(biases, eta * deltas, bias_input)


@exactly
def with_bias_column(inputs: Array, bias_input: int = 1) -> Array:
    """The design matrix: each pattern with the constant input before it."""
    return np.column_stack([exact_array([bias_input] * len(inputs)).astype(inputs.dtype), inputs])


@exactly
def normal_equations(design: Array, targets: Array) -> tuple[Array, Array]:
    """XᵀX and Xᵀd. The gradient of ½‖d − Xw‖² is XᵀX w − Xᵀd."""
    return design.T @ design, design.T @ targets


@exactly
def cost(errors: Array) -> Value:
    """½ Σ e². For a matrix, one value for each of its rows."""
    return exact_array(squared_norm(errors)) / 2


@exactly
def mean_squared_error(targets: Array, outputs: Array) -> Value:
    return squared_distance(targets, outputs) / len(targets)
