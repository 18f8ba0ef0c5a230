"""The graph Fourier transform: the eigenbasis of a page's Laplacian, which ONNX has no operator to find."""

from typing import Literal

import numpy as np

Laplacian = Literal["combinatorial", "symmetric", "random_walk"]
BAND = 128  # nodes; an eigenbasis costs the cube of its size, so a larger page is cut into bands in reading order


def _decompose(adjacency: np.ndarray, laplacian: Laplacian) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The eigenvalues, the transform into the eigenbasis, and the transform back."""
    degrees = adjacency.sum(1)
    roots = np.ones_like(degrees) if laplacian == "combinatorial" else np.sqrt(degrees.clip(1))
    eigenvalues, basis = np.linalg.eigh((np.diag(degrees) - adjacency) / np.outer(roots, roots))
    if laplacian == "random_walk":  # not symmetric itself, but similar to the symmetric one
        return eigenvalues, basis.T * roots, basis / roots[:, None]
    return eigenvalues, basis.T, basis


def spectrum(edge_index: np.ndarray, count: int, laplacian: Laplacian | None) -> tuple[np.ndarray, ...]:
    """Each band's nodes, eigenvalues and two transforms, padded with zeros. No Laplacian, no bands."""
    bands = np.array_split(np.arange(count), -(-count // BAND)) if laplacian else []
    members = np.zeros((len(bands), BAND), np.int64)
    eigenvalues = np.zeros((len(bands), BAND), np.float32)
    transforms = np.zeros((len(bands), 2, BAND, BAND), np.float32)
    for number, nodes in enumerate(bands):
        assert laplacian is not None
        size = len(nodes)
        start, end = np.searchsorted(edge_index[0], [nodes[0], nodes[-1] + 1])
        sources, targets = edge_index[:, start:end] - nodes[0]
        inside = (targets >= 0) & (targets < size)
        adjacency = np.zeros((size, size))
        adjacency[sources[inside], targets[inside]] = 1
        values, *both_ways = _decompose(adjacency, laplacian)
        members[number, :size], eigenvalues[number, :size] = nodes, values
        transforms[number, :, :size, :size] = both_ways
    return members, eigenvalues, transforms
