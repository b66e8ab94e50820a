"""What is settled before a suite's first conversation. The run keeps it as an attachment."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Self

from experiments.calls import Reply
from experiments.conversation import host
from experiments.conversation.adviser import Adviser
from experiments.conversation.audition import Audition
from experiments.errors import EthogramError
from experiments.seeds import digest
from experiments.stats.results import Value

_FILE = "setup.json"


class Versions(Value):
    package: str
    protocol: int
    """Of how cases are selected, played, budgeted and decided."""
    host_prompt: int
    host_prompt_sha256: str
    report_schema: int
    """Of result.json, evidence.json and transcript.jsonl."""

    @classmethod
    def current(cls) -> Self:
        return cls(
            package=version("ethogram"),
            protocol=1,
            host_prompt=1,
            host_prompt_sha256=digest(host.PROMPTS).hex(),
            report_schema=1,
        )

    def measures_like(self, other: "Versions") -> bool:
        return (self.protocol, self.host_prompt_sha256) == (
            other.protocol,
            other.host_prompt_sha256,
        )


class Setup(Value):
    versions: Versions
    host: Adviser
    judge: Adviser
    audition: Audition
    replies: tuple[Reply, ...]
    """The host's, in its audition."""

    @classmethod
    def kept_in(cls, attachments: Mapping[str, bytes]) -> Self:
        try:
            return cls.model_validate_json(attachments[_FILE])
        except (KeyError, ValueError):
            message = f"The run's attachments/{_FILE} is missing or damaged."
            raise EthogramError(f"{message} Restore it from a backup.") from None

    def as_attachments(self) -> dict[str, bytes]:
        return {_FILE: self.model_dump_json(indent=2).encode()}
