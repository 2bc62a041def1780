"""hdlab's encoder, through its public library, to check a peer's answers against."""

import ctypes
from collections.abc import Sequence
from ctypes import c_char_p, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from common import Hdlab


def encode(hdlab: Hdlab, model_path: Path, texts: Sequence[str], dim: int) -> Any:
    library = hdlab.library
    library.hdlab_model_load.restype = library.hdlab_predictor_create.restype = c_void_p
    library.hdlab_encode.restype = ctypes.c_bool
    error = ctypes.create_string_buffer(1024)
    vectors = np.zeros((len(texts), dim), np.int32)
    strings = (c_char_p * len(texts))(*(text.encode() for text in texts))
    model = c_void_p(library.hdlab_model_load(bytes(model_path), error))
    predictor = c_void_p(library.hdlab_predictor_create(model, None, error) if model else None)
    done = predictor and library.hdlab_encode(
        predictor, strings, None, c_size_t(len(texts)), c_void_p(vectors.ctypes.data), error
    )
    library.hdlab_predictor_free(predictor)
    library.hdlab_model_free(model)
    if not done:
        raise RuntimeError(error.value.decode())
    return vectors
