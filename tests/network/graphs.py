"""The layers under test, and pages of any size for them."""

from random import Random

from layoutgraph.text.tokens import Token

VARIANTS = {
    "gcn": {"layer": "gcn"},
    "sage": {"layer": "sage"},
    "sage-pool": {"layer": "sage", "aggregator": "pool"},
    "sage-lstm": {"layer": "sage", "aggregator": "lstm", "sample": 3},
    "gat": {"layer": "gat"},
    "cheb": {"layer": "cheb"},
    "spectral": {"layer": "spectral", "laplacian": "random_walk"},
}


def scattered(count, columns=4):
    """Words far enough apart to be a node each, and so uneven that no two distances tie."""
    rng, tokens = Random(count), []
    for index in range(count):
        x, y = 90 * (index % columns) + rng.uniform(0, 30), 16 * (index // columns) + rng.uniform(0, 2)
        tokens.append(Token(rng.choice(["Total", "12,50", "tax", "A-7"]), (x, y, x + 40, y + 10), index, glued=False))
    return tokens
