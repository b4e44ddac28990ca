"""Gradient descent, and the delta rule of a single neuron. Inputs have a row per pattern."""

import numpy as np

from .arithmetic import Array, Value, exact_array, exactly
from .neurons import Activation, linear, step_pm


@exactly
def descent_step(w: Value, eta: Value, gradient: Value) -> Value:
    return w - eta * gradient


@exactly
def delta_step(weights: Array, eta: Value, delta: Value, x: Array) -> Array:
    """w + ηδx. For a step function or a linear neuron, δ is the error d − y."""
    return weights + eta * delta * x


@exactly
def with_bias_column(inputs: Array, bias_input: int = 1) -> Array:
    """The design matrix: each pattern with the constant input before it."""
    return np.column_stack([exact_array([bias_input] * len(inputs)).astype(inputs.dtype), inputs])


@exactly
def normal_equations(design: Array, targets: Array) -> tuple[Array, Array]:
    """XᵀX and Xᵀd. The gradient of ½‖d − Xw‖² is XᵀX w − Xᵀd."""
    return design.T @ design, design.T @ targets


@exactly
def perceptron_epoch(weights: Array, inputs: Array, targets: Array, eta: Value) -> Array:
    return _epoch(weights, inputs, targets, eta, step_pm)


@exactly
def lms_epoch(weights: Array, inputs: Array, targets: Array, eta: Value) -> Array:
    return _epoch(weights, inputs, targets, eta, linear)


def _epoch(weights: Array, inputs: Array, targets: Array, eta: Value, activation: Activation) -> Array:
    for x, target in zip(inputs, targets):
        weights = delta_step(weights, eta, target - activation(weights @ x), x)
    return weights
