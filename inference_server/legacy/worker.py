"""The process that holds a ctransformers model. Its copy of ggml can crash beside llama.cpp's.

It answers calls on the connection that it inherits, and ends when that closes.
"""

import ctypes
import sys
from contextlib import suppress
from itertools import takewhile
from multiprocessing.connection import Connection

import numpy as np
from numpy.typing import NDArray


class Model:
    def __init__(self, path: str, model_type: str, window: int, threads: int) -> None:
        from ctransformers import LLM, Config

        self._llm = LLM(path, model_type, config=Config(context_length=window))
        self._threads = threads
        self._held: list[int] = []

    def describe(self) -> tuple[list[bytes], list[int], int | None]:
        """The pieces, the tokens that end a reply, and the token that starts a prompt."""
        llm, tokens = self._llm, range(self._llm.vocab_size)
        pieces = [llm.ctransformers_llm_detokenize(token) for token in tokens]
        start = llm.bos_token_id if llm.model_type == "llama" else None
        return pieces, list(filter(llm.is_eos_token, tokens)), start

    def tokenize(self, text: bytes) -> list[int]:
        """`LLM.tokenize` sizes its buffer by characters, and overruns it on other than ASCII."""
        tokens = (ctypes.c_int * (3 * len(text) + 16))()
        return list(tokens[: self._llm.ctransformers_llm_tokenize(text, False, tokens)])

    def logits(self, tokens: list[int], outputs: int) -> list[NDArray[np.float32]]:
        """After each of the last `outputs` tokens. One token at a time, so that replay is exact."""
        first_output = len(tokens) - outputs
        pairs = zip(self._held, tokens[:first_output], strict=False)
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        rows = []
        for position in range(kept, len(tokens)):
            self._evaluate(tokens[position], position)
            if position >= first_output:
                data, size = self._llm.ctransformers_llm_logits_data(), self._llm.vocab_size
                rows.append(np.ctypeslib.as_array(data, (size,)).copy())
        self._held = tokens
        return rows

    def _evaluate(self, token: int, position: int) -> None:
        batch = (ctypes.c_int * 1)(token)
        if not self._llm.ctransformers_llm_batch_eval(batch, 1, position, 1, self._threads):
            raise RuntimeError("ctransformers could not evaluate a token")


def main() -> None:
    with Connection(int(sys.argv[1])) as connection, suppress(EOFError, ConnectionError):
        model = Model(*connection.recv())
        while True:
            method, arguments = connection.recv()
            connection.send(getattr(model, method)(*arguments))


if __name__ == "__main__":
    main()
