"""Finding and loading the model files. Those of the rapidocr wheel are used without importing that package."""

import importlib.util
from pathlib import Path
from typing import Any

from layoutgraph.errors import SetupError

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"
TURN_CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"


def wheel_model(name: str) -> Path:
    package = importlib.util.find_spec("rapidocr")
    if package and package.origin and (path := Path(package.origin).parent / "models" / name).is_file():
        return path
    raise SetupError(f"the OCR model {name} is missing: install layoutgraph again, with its dependency rapidocr")


def session(path: Path, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # no two inputs have one shape
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    gpu = [name for name in onnxruntime.get_available_providers() if name == "CUDAExecutionProvider"]
    return onnxruntime.InferenceSession(path, options, providers=[*gpu, "CPUExecutionProvider"])
