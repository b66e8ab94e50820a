"""The tabs of charts."""

from typing import Any, cast
from urllib.parse import urlencode

import altair as alt
import gradio as gr

from console.web.parts import html, notice, panel
from console.web.results.view import FIRST_TAB, View
from experiments.charts.distributions import lengths_chart, verdicts_chart
from experiments.charts.forest import forest_chart
from experiments.charts.heatmap import heatmap_chart
from experiments.charts.rates import rates_chart
from experiments.stats.analysis import cross


def build(view: View, measure: gr.Dropdown) -> None:
    _overview(view, measure)
    _heatmap(view, measure)
    _distributions(view, measure)


def plot(name: str) -> gr.Plot:
    return gr.Plot(show_label=False, visible=False, elem_id=f"{name}-chart", elem_classes="chart")


def drawn(chart: Any) -> dict[str, Any]:
    return gr.update(value=chart, visible=chart is not None)


def _overview(view: View, measure: gr.Dropdown) -> None:
    with view.tab(FIRST_TAB) as tab:
        rates, hint, forest = plot("rates"), panel(), plot("effects")

    def show(run_id: str, name: str | None, dark: bool) -> tuple[Any, ...]:
        result = view.result(run_id)
        if not name or not any(estimate.measure == name for estimate in result.estimates):
            return drawn(None), notice("There is nothing to draw yet."), drawn(None)
        has_effects = any(effect.measure == name for effect in result.effects)
        return (
            drawn(_linked(rates_chart(result, name, dark=dark))),
            html("hint", text="Click a bar to read the replies behind it."),
            drawn(forest_chart(result, name, dark=dark) if has_effects else None),
        )

    view.keep_current(tab, show, [measure, view.dark], [rates, hint, forest])


def _linked(chart: alt.LayerChart) -> alt.LayerChart:
    """Each row leads to its trials, by an address that the Trials tab watches for."""
    for row in cast(dict[str, Any], chart.data)["values"]:
        levels = {row["factor"]: row["level"]} if row["factor"] else {}
        row["link"] = f"#trials?{urlencode(levels)}"
    chart.encoding = alt.SharedEncoding(href={"field": "link", "type": "nominal"})
    return chart


def _heatmap(view: View, measure: gr.Dropdown) -> None:
    with view.tab("Heatmap") as tab:
        with gr.Row():
            rows, columns = gr.Dropdown(label="Rows"), gr.Dropdown(label="Columns")
        heatmap, hint = plot("heatmap"), panel()

    def offer(run_id: str) -> tuple[Any, ...]:
        study = view.lab.find(run_id).record().study
        factors = study.design(study.models).factors
        ranked = sorted(factors, key=lambda factor: len(factors[factor]) < 2)
        first, second = [*ranked, None][:2]
        return gr.update(choices=ranked, value=first), gr.update(choices=ranked, value=second)

    def show(run_id: str, name: str, first: str, second: str, dark: bool) -> tuple[Any, str]:
        if not (name and first and second) or first == second:
            return drawn(None), notice("A heatmap takes a measure and two different factors.")
        reading = view.reading(run_id)
        cells = cross(reading.table, reading.design, name, first, second)
        return drawn(heatmap_chart(cells, rate=name in reading.result.rates, dark=dark)), ""

    view.on_open(offer, [rows, columns])
    view.keep_current(tab, show, [measure, rows, columns, view.dark], [heatmap, hint])


def _distributions(view: View, measure: gr.Dropdown) -> None:
    with view.tab("Distributions") as tab:
        verdicts, lengths = plot("verdicts"), plot("lengths")

    def show(run_id: str, name: str | None, dark: bool) -> tuple[Any, ...]:
        result = view.result(run_id)
        if not name:
            return drawn(None), drawn(None)
        return drawn(verdicts_chart(result, name, dark=dark)), drawn(
            lengths_chart(result, dark=dark)
        )

    view.keep_current(tab, show, [measure, view.dark], [verdicts, lengths])
