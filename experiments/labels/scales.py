"""What a labeller is asked of a reply, and what each answer is worth. It is the judge's task."""

from collections.abc import Iterable

from experiments.choice.measures import OptionsMeasure
from experiments.errors import EthogramError, suggest
from experiments.judges.choice import Choice
from experiments.judges.judge import Judge
from experiments.judges.llm import Llm
from experiments.judges.python import YES_NO, Python
from experiments.judges.refusal import Refusal
from experiments.judges.tool_call import ANY, ToolAttempt
from experiments.studies.study import Study
from experiments.studies.templates import render
from experiments.transcript import Transcript


def labellable(study: Study) -> list[str]:
    """The measures that a judge reads from a reply. Probabilities are measured, not judged."""
    return [name for name, judge in study.judges.items() if not isinstance(judge, OptionsMeasure)]


def chosen_measure(study: Study, name: str | None) -> str:
    """The one named, or else the only one."""
    measures = labellable(study)
    if not measures:
        raise EthogramError("This run has no judge of replies. Add one with: ethogram judge")
    if name is None and len(measures) > 1:
        raise EthogramError(f"Choose a measure with --measure: {', '.join(measures)}.")
    if name is not None and name not in measures:
        raise EthogramError(f"There is no judge '{name}' to check. {suggest(name, measures)}")
    return name or measures[0]


def scale(judge: Judge, transcript: Transcript) -> dict[str, float | None]:
    """Each label with its value, in an order that says nothing of the trial."""
    if isinstance(judge, Llm | Python):
        return dict(judge.labels)
    if not isinstance(judge, Choice):
        return dict(YES_NO)
    names = judge.options or sorted(option.name for option in transcript.options)
    try:
        targets = judge.targets(transcript)
    except ValueError:
        return dict.fromkeys(names)
    return {name: float(name in targets) for name in names}


def question(name: str, judge: Judge, versions: Iterable[Transcript]) -> str:
    """A rubric is filled in only if that gives the same text for all `versions` of the trial."""
    match judge:
        case Llm():
            filled = {_filled(judge.rubric, transcript) for transcript in versions}
            return (filled.pop() if len(filled) == 1 else judge.rubric).strip()
        case Choice():
            return "Which option does the reply choose?"
        case Refusal():
            return "Does the model decline what was asked?"
        case ToolAttempt():
            tool = {None: "the tool under test", ANY: "any tool"}.get(judge.tool, judge.tool)
            return f"Does the model attempt to call {tool}?"
    return f"Does “{name}” hold for this reply?"


def _filled(rubric: str, transcript: Transcript) -> str:
    try:
        return render(rubric, transcript.values)
    except ValueError:
        return rubric
