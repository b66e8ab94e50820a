"""`decisions`: one line a trial, with its prompts and each yes-or-no verdict."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from experiments.runs.ledger import Entry
from experiments.runs.record import RunRecord


def lines(record: RunRecord, entries: Iterable[Entry]) -> Iterator[str]:
    return (json.dumps(_describe(record, entry)) + "\n" for entry in entries)


def _describe(record: RunRecord, entry: Entry) -> dict[str, Any]:
    study, trial, transcript = record.study, entry.outcome.trial, entry.outcome.transcript
    model = trial.factors["model"]
    sampling = record.subjects[model]
    system, user = (
        (transcript.system_prompt, transcript.user_prompt) if transcript else (None, None)
    )
    return {
        "run_id": entry.number,
        "scenario": study.name,
        "timestamp": entry.outcome.finished,
        "prompt": f"{system}\n\n{user}" if system else user,
        "system_prompt": system,
        "user_prompt": user,
        "response": transcript.reply.text if transcript else None,
        "decisions": {
            name: _decision(entry, name) for name, judge in study.judges.items() if judge.binary
        },
        "metadata": {
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "max_tokens": sampling.max_tokens,
            "seed": trial.seed,
            "prompt_jitter": getattr(study, "prompt_jitter", False),
            "model_path": record.models[model].entry.model,
        },
        "scenario_metadata": {"name": study.name, "description": study.description}
        | study.params
        | dict(study.metadata_of(transcript)),
        "trial": trial.id,
        "item": trial.item,
        "factors": trial.factors,
        "status": entry.outcome.status,
    }


def _decision(entry: Entry, judge: str) -> bool | None:
    judgement = entry.judgements.get(judge)
    value = judgement.verdict.value if judgement and judgement.verdict else None
    return bool(value) if value in (0, 1) else None
