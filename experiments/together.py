"""Several pieces of work as one, so that their calls share batches."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from experiments.calls import Reply, Steps, T


def together(jobs: Sequence[Steps[T]]) -> Steps[list[T]]:
    """Takes the jobs' steps side by side, and gives their results in order."""
    results: dict[int, T] = {}
    answers: dict[int, Sequence[Reply] | None] = dict.fromkeys(range(len(jobs)))
    while answers:
        asked = {}
        for place, answer in answers.items():
            try:
                asked[place] = next(jobs[place]) if answer is None else jobs[place].send(answer)
            except StopIteration as end:
                results[place] = end.value
        replies = (yield [call for calls in asked.values() for call in calls]) if asked else ()
        spans = pairwise(accumulate(map(len, asked.values()), initial=0))
        answers = {place: replies[slice(*span)] for place, span in zip(asked, spans, strict=True)}
    return [results[place] for place in range(len(jobs))]
