"""The console's look. It uses the system's fonts, so a page asks nothing of any other site."""

from pathlib import Path

import gradio as gr

STYLESHEETS = sorted((Path(__file__).parent / "static").glob("*.css"))
ICON = Path(__file__).parent / "static" / "icon.svg"


def theme() -> gr.themes.Base:
    base = gr.themes.Base(
        primary_hue="sky",
        neutral_hue="slate",
        radius_size="sm",
        font=[gr.themes.Font(name) for name in ("system-ui", "Segoe UI", "sans-serif")],
        font_mono=[gr.themes.Font(name) for name in ("ui-monospace", "Menlo", "monospace")],
    )
    return base.set(
        body_background_fill="#f8fafc",
        body_background_fill_dark="#0f172a",
        body_text_color_subdued="#526075",
        body_text_color_subdued_dark="#a3b0c2",
        block_background_fill_dark="#172033",
        block_title_text_color="#334155",
        block_title_text_weight="500",
        block_info_text_color="#526075",
        input_border_width="1px",
        input_background_fill="white",
        input_background_fill_dark="#0f172a",
        color_accent="#0072b2",
        link_text_color="#0072b2",
        link_text_color_dark="#7cc4ee",
        button_border_width="1px",
        button_large_text_size="*text_md",
        button_primary_background_fill="#0072b2",
        button_primary_background_fill_hover="#005f94",
        button_primary_background_fill_dark="#0072b2",
        button_primary_background_fill_hover_dark="#0a85ca",
        button_secondary_background_fill="white",
        button_secondary_background_fill_dark="#1e293b",
        button_secondary_border_color="#cbd5e1",
    )
