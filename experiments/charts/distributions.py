"""How verdicts and reply lengths are spread: overall, and at each level of each factor."""

from typing import Any

import altair as alt

from experiments.charts import style
from experiments.reports.figures import percent
from experiments.stats.results import Analysis, Description, ReplyLength

_LEFT_OUT = {"(other)": "#c3c9d2", "(unscored)": "#8b95a5", "(error)": "#4b5563"}
_SIZE = {"width": style.WIDTH, "height": alt.Step(style.ROW_HEIGHT)}


def verdicts_chart(analysis: Analysis, measure: str, *, dark: bool = False) -> alt.LayerChart:
    """Shares of all trials, with those that have no verdict shown too."""
    described = [each for each in analysis.descriptions if each.measure == measure]
    commonest = (sorted(d.labels, key=lambda c: -c.count) for d in described if not d.by)
    named = sorted(count.label for count in next(commonest, [])[: len(style.OKABE_ITO)])
    rows = [row for each in described for row in _shares(each, named)]
    colours = dict(zip(named, style.OKABE_ITO, strict=False)) | _LEFT_OUT
    used = [label for label in colours if any(row["label"] == label for row in rows)]
    scale = alt.Scale(domain=used, range=[colours[label] for label in used])
    bars = (
        alt.Chart()
        .mark_bar(size=16)
        .encode(
            y=style.one_line_each(),
            x=alt.X("start:Q", title=None, axis=alt.Axis(format="%", tickCount=5)),
            x2="end:Q",
            color=alt.Color("label:N", title=None, scale=scale),
            tooltip=["name:N", "label:N", "count:Q", "share:N"],
        )
    )
    title = alt.Title(measure, subtitle="Verdicts, as a share of all trials")
    return style.finish(rows, [bars], title, style.ink(dark), **_SIZE)


def _shares(described: Description, named: list[str]) -> list[dict[str, Any]]:
    counted = {each.label: each.count for each in described.labels}
    counts = {label: counted.get(label, 0) for label in named}
    without = {"(unscored)": described.unscored, "(error)": described.errors}
    total, before, rows = described.trials, 0, []
    counts |= {"(other)": total - sum(counts.values()) - sum(without.values())} | without
    for label, count in counts.items():
        if count:
            span = {"start": before / total, "end": (before + count) / total}
            row = {"name": _name(described), "label": label, "count": count}
            rows.append(row | span | {"share": percent(count / total)})
            before += count
    return rows


def lengths_chart(analysis: Analysis, *, dark: bool = False) -> alt.LayerChart:
    colours = style.ink(dark)
    rows = [{"name": _name(each), **each.chars.model_dump()} for each in analysis.reply_lengths]
    tooltip = ["name:N", "n:Q", "minimum:Q", "q1:Q", "median:Q", "q3:Q", "maximum:Q"]
    lines = alt.Chart().encode(y=style.one_line_each(), tooltip=tooltip)
    layers = [
        lines.mark_rule(color=colours.faint).encode(
            x=alt.X("minimum:Q", title=None), x2="maximum:Q"
        ),
        lines.mark_bar(size=14, color=colours.main, opacity=0.5).encode(x="q1:Q", x2="q3:Q"),
        lines.mark_tick(size=18, thickness=2, color=colours.text).encode(x="median:Q"),
    ]
    title = alt.Title("Reply length", subtitle="Characters: range, quartiles and median")
    return style.finish(rows, layers, title, colours, **_SIZE)


def _name(group: Description | ReplyLength) -> str:
    return ", ".join(f"{factor}: {level}" for factor, level in group.by.items()) or "overall"
