"""Finding and loading the model files. Those of the rapidocr wheel are used without importing that package."""

import importlib.util
from pathlib import Path
from typing import Any

import numpy as np

from layoutgraph.errors import SetupError

DETECTOR = "PP-OCRv6_det_small.onnx"
TURN_CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"

# Derived from the wheel's recogniser by pipelines/recogniser.py.
RECOGNISER = Path(__file__).with_name("recogniser.onnx")
RARE_CHARACTERS = Path(__file__).with_name("rare_characters.onnx")


def wheel_model(name: str) -> Path:
    package = importlib.util.find_spec("rapidocr")
    if package and package.origin and (path := Path(package.origin).parent / "models" / name).is_file():
        return path
    raise SetupError(f"the OCR model {name} is missing: install layoutgraph again, with its dependency rapidocr")


def session(path: Path, threads: int = 1, gpu: bool = False) -> Any:
    """With `gpu`, CUDA is used if ONNX Runtime has it; if it fails to start, the runtime falls back to the CPU."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # no two inputs have one shape
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    cuda = [name for name in onnxruntime.get_available_providers() if gpu and name == "CUDAExecutionProvider"]
    return onnxruntime.InferenceSession(path, options, providers=[*cuda, "CPUExecutionProvider"])


def as_input(pixels: np.ndarray) -> np.ndarray:
    """A batch of one picture as the models take it: blue, green and red planes from -1 to 1."""
    planes = pixels.transpose(2, 0, 1)[::-1] if pixels.ndim == 3 else np.broadcast_to(pixels, (3, *pixels.shape))
    batch = planes.astype(np.float32, order="C")[None]
    batch *= 1 / 127.5
    batch -= 1
    return batch
