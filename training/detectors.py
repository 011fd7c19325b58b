"""Fit the token detectors: one hidden layer, pooled by maximum, trained by Adam with dropout."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.perception.local.heads import Detectors, Floats, contrasted, softmax

NETS = 5
DETECTORS = 192
EPOCHS = 5
BATCH = 64
DROPOUT = 0.3
LEARNING_RATE = 0.004
WEIGHT_DECAY = 0.05


def fit_detectors(texts: Sequence[Floats], targets: Floats, weights: Floats) -> Detectors:
    """`texts` holds each example's token vectors, and `targets` its label as a one-hot row.

    One net's figures depend on its seed, so several are set side by side, which averages their scores.
    """
    texts = [contrasted(tokens) for tokens in texts]
    nets = [_fit_net(texts, targets, weights, seed) for seed in range(NETS)]
    return Detectors(
        np.hstack([net.patterns for net in nets]),
        np.hstack([net.offsets for net in nets]),
        np.vstack([net.emotion_weights for net in nets]) / NETS,
    )


def _fit_net(texts: Sequence[Floats], targets: Floats, weights: Floats, seed: int) -> Detectors:
    random = np.random.default_rng(seed)
    parameters = [
        random.normal(0, 0.1, (texts[0].shape[1], DETECTORS)).astype(np.float32),
        np.zeros(DETECTORS, dtype=np.float32),
        random.normal(0, 0.05, (DETECTORS, targets.shape[1])).astype(np.float32),
    ]
    momenta, variances = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    batches = _batches_of_like_length(texts, random)
    order = np.concatenate([random.permutation(len(batches)) for _ in range(EPOCHS)])
    for step, number in enumerate(order):
        rows = batches[number]
        tokens = _padded([texts[row] for row in rows])
        gradients = _gradients(Detectors(*parameters), tokens, targets[rows], weights[rows], random)
        rate = LEARNING_RATE * (1 - step / len(order))
        for parameter, momentum, variance, gradient in zip(
            parameters, momenta, variances, gradients, strict=True
        ):
            momentum += 0.1 * (gradient - momentum)
            variance += 0.01 * (gradient**2 - variance)
            parameter -= rate * (momentum / (np.sqrt(variance) + 1e-7) + WEIGHT_DECAY * parameter)
    return Detectors(*parameters)


def _batches_of_like_length(texts: Sequence[Floats], random: np.random.Generator) -> list[NDArray[np.intp]]:
    rows = np.argsort([len(tokens) + random.random() for tokens in texts])
    return np.array_split(rows, len(rows) // BATCH)


def _padded(texts: Sequence[Floats]) -> Floats:
    """Repeating a token changes no maximum."""
    longest = max(map(len, texts))
    return np.array([tokens[np.arange(longest) % len(tokens)] for tokens in texts])


def _gradients(
    net: Detectors, tokens: Floats, targets: Floats, weights: Floats, random: np.random.Generator
) -> list[Floats]:
    every_token = tokens.reshape(-1, tokens.shape[-1])
    matches = (every_token @ net.patterns).reshape(len(tokens), -1, DETECTORS)
    best = matches.argmax(axis=1, keepdims=True)
    strongest = matches.max(axis=1) + net.offsets
    kept = ((strongest > 0) & (random.random(strongest.shape) > DROPOUT)).astype(np.float32) / (1 - DROPOUT)
    fired = strongest * kept

    by_score = (softmax(fired @ net.emotion_weights) - targets) * weights[:, None] / len(tokens)
    by_detector = by_score @ net.emotion_weights.T * kept
    by_match = np.zeros_like(matches)
    np.put_along_axis(by_match, best, by_detector[:, None], axis=1)
    return [every_token.T @ by_match.reshape(-1, DETECTORS), by_detector.sum(axis=0), fired.T @ by_score]
