"""Translates between a run's calls and the messages of `inference.proto`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from experiments.calls import Call, Message, Reply, Request
from experiments.providers.provider import Capabilities, ModelFacts
from experiments.replies import read_reply
from experiments.toolcalls.prompted import prompted
from protos import inference_pb2 as pb


@dataclass(slots=True)
class Group:
    """The unanswered calls that have one request. Sent as one `Generation`, they can merge."""

    request: Request
    seeds: dict[int, int]
    """By the call's position among those asked."""


def grouped(calls: Sequence[Call]) -> list[Group]:
    """Hashing a request is slow, and most calls share one object, so identity is tried first."""
    by_value: dict[Request, Group] = {}
    by_identity: dict[int, Group] = {}
    for position, call in enumerate(calls):
        group = by_identity.get(id(call.request))
        if group is None:
            group = by_value.setdefault(call.request, Group(call.request, {}))
            by_identity[id(call.request)] = group
        group.seeds[position] = call.seed
    return list(by_value.values())


def generation(request: Request, seeds: Sequence[int]) -> pb.Generation:
    if request.tools and request.tool_mode == "constrained":
        request = prompted(request)
    tools = [
        pb.Tool(
            name=tool.name,
            description=tool.description,
            parameters=json.dumps(tool.parameters, ensure_ascii=False),
        )
        for tool in request.tools
    ]
    chat = pb.Chat(messages=map(_message, request.messages), tools=tools, thinking=request.thinking)
    schema = request.json_schema
    return pb.Generation(
        prompt=pb.Prompt(chat=chat),
        sampling=pb.Sampling(**request.sampling.model_dump()),
        seeds=seeds,
        constraint=pb.Constraint(json_schema=schema) if schema else None,
    )


def _message(message: Message) -> pb.Message:
    return pb.Message(
        role=message.role,
        content=message.content,
        tool_calls=[
            pb.ToolCall(id=call.id, name=call.name, arguments=call.arguments)
            for call in message.tool_calls
        ],
        tool_call_id=message.tool_call_id,
    )


def reply(sample: pb.Sample, request: Request, notes: tuple[str, ...]) -> Reply:
    finish_reason: Literal["stop", "length"] = (
        "stop" if sample.finish_reason == "stop" else "length"
    )
    return read_reply(
        sample.text,
        request,
        finish_reason,
        starts_in_thinking=sample.starts_in_thinking,
        prompt_tokens=sample.prompt_tokens,
        completion_tokens=sample.completion_tokens,
        logprob=sample.logprob,
        notes=(*sample.notes, *notes),
    )


def facts(info: pb.ModelInfo) -> ModelFacts:
    offloaded = f", {info.gpu_layers} of {info.layers} layers" if info.gpu_layers else ""
    return ModelFacts(
        capabilities=Capabilities(
            seed=True,
            logprobs=True,
            tools=True,
            constraints=True,
            thinking=info.switches_thinking,
        ),
        file_sha256=info.file_sha256,
        engine_build=info.engine_build,
        device=info.device + offloaded,
        quantization=info.quantization or None,
        context_window=info.context_window,
        exact_replay=info.exact_replay,
        warnings=tuple(info.warnings),
    )
