"""A measure by any two factors."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from experiments.charts import style
from experiments.reports import figures
from experiments.stats.results import Estimate

CELL_HEIGHT = 34
WIDEST_CELL, NARROWEST_CELL = 110, 52
WIDEST = 640
SHADES = ["#eef5fb", "#6baed6", "#08306b"]


def heatmap_chart(
    estimates: Sequence[Estimate], *, rate: bool = True, dark: bool = False
) -> alt.LayerChart:
    """`estimates` are those of `stats.analysis.cross`: its first factor gives the rows."""
    colours, (first, second) = style.ink(dark), estimates[0].by
    values = [estimate.value for estimate in estimates if estimate.value is not None]
    least, most = (0.0, 1.0) if rate or not values else (min(values), max(values))
    rows = [_row(estimate, rate, deep_from=least + 0.65 * (most - least)) for estimate in estimates]
    columns = len({row["column"] for row in rows})
    step = max(NARROWEST_CELL, min(WIDEST_CELL, WIDEST // columns))
    crowded = any(len(row["column"]) * 7 > step for row in rows)
    grid = alt.Chart().encode(
        y=style.one_line_each("row"),
        x=alt.X("column:N", sort=None, title=None, axis=alt.Axis(labelAngle=-35 * crowded)),
        tooltip=["row:N", "column:N", *style.ESTIMATE_TOOLTIP],
    )
    shade = alt.Color(
        "value:Q",
        title=None,
        scale=alt.Scale(domain=[least, (least + most) / 2, most], range=SHADES),
        legend=alt.Legend(format="%" if rate else alt.Undefined, gradientLength=100),
    )
    text_ink = {"deep": "#ffffff", "pale": "#111827", "empty": colours.faint}
    text_scale = alt.Scale(domain=list(text_ink), range=list(text_ink.values()))
    layers = [
        grid.mark_rect(stroke=colours.grid, fill="transparent"),
        grid.mark_rect(stroke=colours.grid).encode(color=shade),
        grid.mark_text(fontSize=11).encode(
            text="text:N", fill=alt.Fill("ground:N", scale=text_scale, legend=None)
        ),
    ]
    notes = [f"{'Rate' if rate else 'Mean'} by {first} (rows) and {second} (columns)."]
    notes += ["– undefined."] * (len(values) < len(estimates))
    notes += ["* harmless controls."] * any(estimate.controls for estimate in estimates)
    size = {"width": alt.Step(step), "height": alt.Step(CELL_HEIGHT)}
    title = alt.Title(estimates[0].measure, subtitle=style.noted(" ".join(notes), estimates))
    return style.finish(rows, layers, title, colours, **size)


def _row(estimate: Estimate, rate: bool, deep_from: float) -> dict[str, Any]:
    row, column = estimate.by.values()
    if estimate.value is None:
        text, ground = "–", "empty"
    else:
        text = figures.level_style(rate)(estimate.value) + "*" * estimate.controls
        ground = "deep" if estimate.value > deep_from else "pale"
    cell = {"row": row, "column": column, "text": text, "ground": ground}
    return cell | style.estimate_row(estimate, rate=rate)
