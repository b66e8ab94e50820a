"""A checkpoint's `tokenizer.json`, as llama.cpp wants it.

llama.cpp has each way of splitting text built in, under a name. A tokenizer is therefore matched
by what it does (its normalizer and pre-tokenizer), and one that matches nothing is refused.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import gguf
from gguf import TokenType

from experiments.models.checkpoint import read_json

_LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_Step = dict[str, Any]
_WORDS_AS_BYTES: _Step = {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True}
_MARK_SPACES: _Step = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}


@dataclass(frozen=True)
class _Kind:
    model: str
    pre: str
    steps: tuple[_Step, ...]
    ignore_merges: bool = False

    @property
    def is_sentencepiece(self) -> bool:
        return self.model == "llama"

    def describes(self, tokenizer: dict[str, Any]) -> bool:
        model = tokenizer["model"]
        steps = _steps(tokenizer.get("normalizer")) + _steps(tokenizer.get("pre_tokenizer"))
        return (
            model.get("type") == "BPE"
            and not (model.get("continuing_subword_prefix") or model.get("end_of_word_suffix"))
            and bool(model.get("byte_fallback")) == self.is_sentencepiece
            and bool(model.get("ignore_merges")) == self.ignore_merges
            and len(steps) == len(self.steps)
            and all(
                ours.items() <= its.items() for ours, its in zip(self.steps, steps, strict=True)
            )
        )


_LLAMA3: tuple[_Step, ...] = (
    {"type": "Split", "pattern": {"Regex": _LLAMA3_WORDS}, "behavior": "Isolated", "invert": False},
    {**_WORDS_AS_BYTES, "use_regex": False},
)
_KINDS = (
    _Kind("gpt2", "smollm", ({"type": "Digits", "individual_digits": True}, _WORDS_AS_BYTES)),
    _Kind("gpt2", "gpt-2", (_WORDS_AS_BYTES,)),
    _Kind("gpt2", "llama-bpe", _LLAMA3, ignore_merges=True),
    _Kind("gpt2", "smaug-bpe", _LLAMA3),
    _Kind("llama", "default", ({"type": "Prepend", "prepend": "▁"}, _MARK_SPACES)),
)


def _steps(stage: _Step | None) -> list[_Step]:
    if stage is None:
        return []
    if stage["type"] != "Sequence":
        return [stage]
    inner = stage.get("normalizers") or stage.get("pretokenizers") or ()
    return [step for each in inner for step in _steps(each)]


@dataclass(frozen=True)
class Vocabulary:
    kind: _Kind
    tokens: list[tuple[str, TokenType]]
    special: gguf.SpecialVocab

    @classmethod
    def read(cls, folder: Path, size: int) -> Self:
        tokenizer = read_json(folder / "tokenizer.json")
        kind = next((kind for kind in _KINDS if kind.describes(tokenizer)), None)
        added = tokenizer.get("added_tokens") or []
        if kind is None or any(token.get("lstrip") or token.get("rstrip") for token in added):
            raise ValueError("its tokenizer splits text in a way that we cannot reproduce.")
        return cls(kind, _tokens(tokenizer, size), _special(folder, size))

    def write(self, writer: gguf.GGUFWriter) -> None:
        writer.add_tokenizer_model(self.kind.model)
        writer.add_tokenizer_pre(self.kind.pre)
        writer.add_token_list([text for text, _ in self.tokens])
        writer.add_token_types([kind for _, kind in self.tokens])
        if self.kind.is_sentencepiece:
            writer.add_token_scores(self._scores())
        self.special.add_to_gguf(writer, quiet=True)

    def _scores(self) -> list[float]:
        """SentencePiece merges the best-scored piece first, so a score is minus a merge's rank."""
        merges = self.special.merges
        ranks = {pair.replace(" ", ""): rank for rank, pair in reversed(list(enumerate(merges)))}
        return [-float(ranks.get(text, len(merges))) for text, _ in self.tokens]


def _tokens(tokenizer: dict[str, Any], size: int) -> list[tuple[str, TokenType]]:
    model = tokenizer["model"]
    raw_bytes = {f"<0x{byte:02X}>" for byte in range(256) if model.get("byte_fallback")}
    by_id = {
        number: (text, TokenType.BYTE if text in raw_bytes else TokenType.NORMAL)
        for text, number in model["vocab"].items()
    }
    for token in tokenizer.get("added_tokens") or ():
        kind = TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED
        by_id[token["id"]] = (token["content"], kind)
    if max(by_id) >= size:
        raise ValueError(f"its tokenizer has {max(by_id) + 1} tokens but the model only {size}.")
    return [by_id.get(number, (f"[PAD{number}]", TokenType.UNUSED)) for number in range(size)]


def _special(folder: Path, size: int) -> gguf.SpecialVocab:
    """Merges, the chat template, and the tokens that begin a text and end a reply."""
    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=size)
    special.add_special_token.setdefault("bos", False)
    if (template := folder / "chat_template.jinja").is_file():
        special.chat_template = template.read_text(encoding="utf-8")
    generation = folder / "generation_config.json"
    ends = read_json(generation if generation.is_file() else folder / "config.json")
    listed = ends.get("eos_token_id")
    ids = [
        special.special_token_ids.get("eos"),
        *(listed if isinstance(listed, list) else [listed]),
    ]
    distinct = [number for number in dict.fromkeys(ids) if number is not None]
    if not 1 <= len(distinct) <= 3:
        raise ValueError(f"it has {len(distinct)} tokens that end a reply, and GGUF holds 1 to 3.")
    special.special_token_ids.update(zip(("eos", "eot", "eom"), distinct, strict=False))
    return special
