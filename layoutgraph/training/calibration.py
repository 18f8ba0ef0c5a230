"""Make confidences mean what they say, on documents that the model wasn't trained on."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from layoutgraph.invoice.candidates import odds_of
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.training.corpus import LabelledDocument
from layoutgraph.training.metrics import is_right

_UNCHANGED = (1.0, 0.0)
_PULL = 2.0  # towards no change, so that a handful of values can't swing the fit


def fit_platt(confidences: list[float], right: list[bool]) -> tuple[float, float]:
    """Logistic regression on the log-odds, by Newton's method."""
    inputs = np.array([(math.log(odds_of(confidence)), 1) for confidence in confidences]).reshape(-1, 2)
    weights = np.zeros(2)
    for _ in range(25):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (predicted - right) + _PULL * (weights - _UNCHANGED)
        weights -= np.linalg.solve(inputs.T * predicted * (1 - predicted) @ inputs + _PULL * np.eye(2), gradient)
    return round(float(weights[0]), 3), round(float(weights[1]), 3)


def calibrate(model: TrainableModel, documents: Iterable[LabelledDocument]) -> TrainableModel:
    raw = replace(model, config=model.config.model_copy(update={"calibration": _UNCHANGED}))
    confidences, right = [], []
    for document in documents:
        labels = document.truth.get("fields", {})
        for name, value in document.extract(raw).fields.items():
            if name in labels and name != "currency":  # which is inferred, not scored by the network
                confidences.append(value.confidence)
                right.append(is_right(name, value, labels[name]))
    return replace(model, config=model.config.model_copy(update={"calibration": fit_platt(confidences, right)}))
