"""Steering vectors: train, import and delete."""

from pathlib import Path
from typing import Any

import gradio as gr

from console.web.lab import Lab
from console.web.parts import QUIET, handler, html, notice, offering, panel
from experiments.errors import EthogramError
from experiments.vectors import pairs, shelf
from experiments.vectors.exchange import import_vector
from experiments.vectors.layers import spell
from experiments.vectors.training import train
from experiments.vectors.vector import Method

_METHODS = [("Mean difference", "mean_difference"), ("PCA", "pca")]


def build(lab: Lab, tab: gr.Tab) -> None:
    table = panel(elem_id="vectors")
    with gr.Row():
        name = gr.Dropdown(
            list(pairs.bundled()),
            label="Vector name",
            info="These have bundled pairs. Any other name needs a file.",
            allow_custom_value=True,
        )
        model = gr.Dropdown(
            label="For model", info="A vector works only in the model it is made for."
        )
        method = gr.Radio(_METHODS, value="mean_difference", label="Method")
    file = gr.File(
        label="Your own pairs (JSON or YAML), or a control vector to import (GGUF)", height=110
    )
    button, said = gr.Button("Train or import", variant="primary"), panel(min_height=50)

    @handler
    def show() -> str:
        return html("vectors", vectors=shelf.vectors(), spell=spell)

    @handler
    def offer(ref: str | None) -> dict[str, Any]:
        return offering(lab.models(), ref)

    @handler
    def make(called: str, ref: str, how: Method, upload: str | None) -> str:
        if not (called and ref):
            raise EthogramError("Give the vector a name, and choose a model.")
        path = Path(upload) if upload else None
        if path and path.suffix.lower() == ".gguf":
            vector, warnings = import_vector(path, ref, name=called)
        else:
            vector = train(called, ref, pairs_file=path, method=how)
            warnings = vector.warnings()
        said = "\n".join([f"Kept {vector.name} for {vector.model}.", *warnings])
        return notice(said, "warning" if warnings else "good")

    @handler
    def delete(event: gr.EventData) -> None:
        shelf.remove(shelf.find(event.id, event.model))

    tab.select(show, None, table, **QUIET).then(offer, model, model, **QUIET)
    button.click(make, [name, model, method, file], said).then(show, None, table, **QUIET)
    table.click(delete, **QUIET).then(show, None, table, **QUIET)
