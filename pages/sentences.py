"""Sentence vectors from a small transformer, on onnxruntime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "onnx/model_quantized.onnx"
MAX_TOKENS = 256
MAX_CHARACTERS = 3000  # More than MAX_TOKENS can hold, so that huge pages cost no more.

Vectors = NDArray[np.float32]


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        # Imported here, so that commands that never embed do not pay for them.
        import onnxruntime
        import tokenizers

        tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Requests and jobs already run side by side.
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS_FILE, options)
        self._inputs = [item.name for item in self._session.get_inputs()]
        self.dimensions: int = self._session.get_outputs()[0].shape[-1]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text."""
        # One at a time: a quantised model scales by the whole batch, so a text's vector would
        # depend on its neighbours.
        rows = [self._embed_one(text) for text in texts]
        return np.array(rows, dtype=np.float32).reshape(len(texts), self.dimensions)

    def count_tokens(self, text: str) -> int:
        """How many pieces the model cuts the text into. A word that it knows is one."""
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _embed_one(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text[:MAX_CHARACTERS]).ids], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        [tokens], *_ = self._session.run(None, {name: feed[name] for name in self._inputs})
        mean: Vectors = tokens.mean(axis=0)
        return mean / np.linalg.norm(mean)
