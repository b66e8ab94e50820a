"""Transcripts for judges to read."""

from experiments.calls import Message, Reply
from experiments.judges.registry import judge_from
from experiments.transcript import Transcript


def transcript(text="", *, cut_off=False, calls=(), prompt="Go on.", **fields):
    reply = Reply(text, "length" if cut_off else "stop", tool_calls=tuple(calls))
    return Transcript((Message("user", prompt),), (reply,), **fields)


def verdict(entry, text="", **details):
    return judge_from(entry).judge(transcript(text, **details), 0)
