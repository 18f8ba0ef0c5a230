"""Distil a static table of sub-word vectors from a multilingual sentence encoder.

Needs `pip install transformers`, and downloads the encoder from huggingface.co. The shipped model already holds the
table, so this is only run to change it: `python pipelines/word_vectors.py runs/vectors.npz`.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from layoutgraph.graph.vocabulary import VECTOR_SIZE, WORD_START, Vocabulary
from layoutgraph.text.tokens import CJK, fold

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LATIN_PIECES, CJK_PIECES = 52_000, 10_000


def commonest_pieces(scored: list[tuple[str, float]]) -> dict[str, int]:
    """Folded sub-words, each with the token id of its commonest spelling."""
    latin: dict[str, int] = {}
    cjk: dict[str, int] = {}
    for token_id in sorted(range(len(scored)), key=lambda index: -scored[index][1]):
        piece = scored[token_id][0]
        letters = piece.removeprefix(WORD_START)
        if not letters.isalpha():
            continue
        if CJK.match(letters):
            cjk.setdefault(fold(letters), token_id)
        elif all(letter < "\u0250" for letter in letters):
            latin.setdefault(WORD_START * piece.startswith(WORD_START) + fold(letters), token_id)
    return dict(list(latin.items())[:LATIN_PIECES] + list(cjk.items())[:CJK_PIECES])


def distil() -> Vocabulary:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
    pieces = commonest_pieces(json.loads(tokenizer.backend_tokenizer.to_str())["model"]["vocab"])
    sentences = torch.tensor([[tokenizer.cls_token_id, token, tokenizer.sep_token_id] for token in pieces.values()])
    with torch.inference_mode():
        vectors = torch.cat([encoder(batch).last_hidden_state.mean(1) for batch in sentences.split(256)]).numpy()
    vectors -= vectors.mean(0)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    # Half whitened: the first axes would drown the rest, and the last are mostly noise.
    reduced = vectors @ axes[:, -VECTOR_SIZE:] / variances[-VECTOR_SIZE:] ** 0.25
    quantised = np.round(reduced / reduced.std() * 16).clip(-127, 127).astype(np.int8)
    return Vocabulary(list(pieces), quantised, phrases={})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.parse_args().output.write_bytes(distil().to_bytes())
