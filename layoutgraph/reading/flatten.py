"""Level the lines of a scanned page."""

import numpy as np


def flatten(
    centres: np.ndarray, sizes: np.ndarray, angles: np.ndarray, lines: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    slope = np.average(np.tan(angles), weights=np.bincount(lines, sizes[:, 0])[lines] ** 2 * sizes[:, 0])
    offsets = centres - centres.mean(0)
    return centres + slope * np.stack([offsets[:, 1], -offsets[:, 0]], 1), sizes
