"""The sections of plain counts: verdicts and the length of replies."""

from experiments.reports.figures import figure, percent
from experiments.reports.rows import distinct, place
from experiments.reports.sections import Row, Section, tables
from experiments.stats.results import Analysis, Description, Spread


def verdicts(analysis: Analysis, measure: str) -> Section:
    shown = distinct(each for each in analysis.descriptions if each.measure == measure)
    rate = measure in analysis.rates
    return Section(
        f"{measure}: counts",
        ("Every trial counts once here, whatever its cell. Shares are of the scored trials.",),
        tables(_counts(each, rate) for each in shown)
        + tables((place(each.by), _spread(each.values)) for each in shown if not rate),
    )


def _counts(description: Description, rate: bool) -> Row:
    values = description.values
    labels = [
        f"{each.label}: {each.count:,} ({percent(each.share)})" for each in description.labels
    ]
    if others := values.n - sum(each.count for each in description.labels):
        labels.append(f"others: {others:,}")
    return place(description.by) | {"verdicts": ", ".join(labels)}, {
        "trials": f"{description.trials:,}",
        "scored": f"{values.n:,}",
        "unscored": f"{description.unscored:,}",
        "errors": f"{description.errors:,}",
        "variance": figure(values.variance) if rate else "",
    }


def reply_lengths(analysis: Analysis) -> Section:
    shown = distinct(analysis.reply_lengths)
    rows = [({"in": "characters"} | place(each.by), each.chars) for each in shown]
    rows += [({"in": "tokens"} | place(each.by), each.tokens) for each in shown]
    return Section(
        "Reply length",
        ("Characters are those of the answer. Tokens are all that were generated for it.",),
        tables((words, _spread(spread)) for words, spread in rows if spread.n),
    )


def _spread(spread: Spread) -> dict[str, str]:
    columns = {
        "mean": spread.mean,
        "variance": spread.variance,
        "min": spread.minimum,
        "Q1": spread.q1,
        "median": spread.median,
        "Q3": spread.q3,
        "max": spread.maximum,
    }
    return {"n": f"{spread.n:,}"} | {name: figure(value) for name, value in columns.items()}
