"""Derive the shipped text recogniser from PP-OCRv6's, in the rapidocr wheel: python pipelines/recogniser.py

Nine tenths of the original's arithmetic is in pairs of 1x1 convolutions and in its 18,710-class output layer. The
pairs become 8-bit matrix products. The output layer is cut in two: the few hundred characters of European invoices
stay in the recogniser, and the rest go to a second model that is asked only where none of those fits.
Needs onnx (the `train` extra). No data is used, so the result is the same every time.
"""

import argparse
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from layoutgraph.reading.ppocr.models import RARE_CHARACTERS, RECOGNISER, wheel_model

ORIGINAL = "PP-OCRv6_rec_small.onnx"
MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]  # 1x1, GELU written out, 1x1
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
LARGEST_WEIGHT = 64  # of a possible 127: without VNNI, x86 adds two products in 16 bits, which must not overflow


class Builder:
    def __init__(self, original: onnx.ModelProto) -> None:
        self.original = original
        self.nodes: list[onnx.NodeProto] = []
        self.arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in original.graph.initializer}

    def weights(self, node: onnx.NodeProto) -> np.ndarray:
        return self.arrays[node.input[1]]

    def constant(self, array: np.ndarray) -> str:
        self.arrays[name := f"constant_{len(self.arrays)}"] = array
        return name

    def add(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"value_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def integer_linear(self, source: str, weights: np.ndarray, bias: np.ndarray, output: str = "") -> str:
        scales = np.abs(weights).max(0) / LARGEST_WEIGHT + np.float32(1e-7)
        scales = scales.astype(np.float16).astype(np.float32).clip(1e-7)  # as they will be stored
        rounded = np.rint(weights / scales).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT).astype(np.int8)
        inputs = source, self.constant(rounded), self.constant(scales), "", self.constant(bias.ravel())
        return self.add("DynamicQuantizeMatMul", *inputs, output=output, domain=RUNTIME)

    def mixer(self, nodes: Sequence[onnx.NodeProto]) -> None:
        widen, widen_bias, *_, narrow, narrow_bias = nodes
        value = self.add("Transpose", widen.input[0], perm=[0, 2, 3, 1])
        value = self.integer_linear(value, self.weights(widen)[:, :, 0, 0].T, self.weights(widen_bias))
        value = self.add("Gelu", value, domain=RUNTIME)
        value = self.integer_linear(value, self.weights(narrow)[:, :, 0, 0].T, self.weights(narrow_bias))
        self.add("Transpose", value, output=narrow_bias.output[0], perm=[0, 3, 1, 2])

    def save(self, path: Path, inputs: Sequence[onnx.ValueInfoProto], outputs: Sequence[str], alphabet: str) -> None:
        """Large float tensors are stored at half precision, and widened once, when the model is loaded."""
        tensors, casts = [], []
        for name in sorted({name for node in self.nodes for name in node.input} & self.arrays.keys()):
            array = self.arrays[name]
            if array.dtype == np.float32 and array.size > 2000:
                tensors.append(numpy_helper.from_array(array.astype(np.float16), f"{name}.half"))
                casts.append(helper.make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT))
            else:
                tensors.append(numpy_helper.from_array(array, name))
        graph = helper.make_graph(casts + self.nodes, path.stem, inputs, list(map(floats, outputs)), tensors)
        opsets = [*self.original.opset_import, helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=self.original.ir_version)
        helper.set_model_props(model, {"alphabet": alphabet, "derived_from": f"{ORIGINAL} (Apache-2.0)"})
        onnx.save(model, path)


def floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)


def without_identities(nodes: Sequence[onnx.NodeProto]) -> list[onnx.NodeProto]:
    kept, sources = [], dict[str, str]()
    for node in nodes:
        node.input[:] = [sources.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            sources[node.output[0]] = node.input[0]
        else:
            kept.append(node)
    return kept


def is_common(character: str) -> bool:
    code = ord(character)
    return code < 0x180 or 0x218 <= code < 0x21C or 0x2010 <= code < 0x2030 or unicodedata.category(character) == "Sc"


def derive(folder: Path) -> None:
    original = onnx.load(wheel_model(ORIGINAL))
    alphabet = ["\t", *original.metadata_props[0].value.split("\n"), " "]  # a tab stands for the blank of CTC
    common = [code for code, character in enumerate(alphabet) if is_common(character)]
    rare = [code for code, character in enumerate(alphabet) if not is_common(character) and ord(character) < 0x1F000]
    *nodes, product, addition, _softmax = without_identities(original.graph.node)

    body = Builder(original)
    weights, bias = body.weights(product), body.weights(addition)
    while nodes:
        if [node.op_type for node in nodes[: len(MIXER)]] == MIXER:
            body.mixer(nodes[: len(MIXER)])
            del nodes[: len(MIXER)]
        else:
            body.nodes.append(nodes.pop(0))
    features = body.add("Identity", product.input[0], output="features")
    scores = body.add("MatMul", features, body.constant(weights[:, common]))
    logits = body.add("Add", scores, body.constant(bias[common]), output="logits")
    body.save(folder / RECOGNISER.name, original.graph.input, [logits, features], "".join(alphabet[n] for n in common))

    rest = Builder(original)
    rest.integer_linear(features, weights[:, rare], bias[rare], output=logits)
    rest.save(folder / RARE_CHARACTERS.name, [floats(features)], [logits], "".join(alphabet[n] for n in rare))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=RECOGNISER.parent, help="default: inside the package")
    derive(parser.parse_args().output)
