"""A widget dies with its kernel, and would show as an error when the notebook is next opened."""

from typing import Any

from utils.progress_widget import WIDGET

_SAVED_STATE = "application/vnd.jupyter.widget-state+json"


def drop_widgets(notebook: dict[str, Any]) -> None:
    """A live figure keeps its still, and a bar nothing. A widget with a saved state is spared."""
    saved = notebook.get("metadata", {}).get("widgets", {}).get(_SAVED_STATE, {}).get("state", {})
    for cell in (cell for cell in notebook.get("cells", []) if "outputs" in cell):
        for data in (output.get("data", {}) for output in cell["outputs"]):
            if WIDGET in data and data[WIDGET].get("model_id") not in saved:
                del data[WIDGET]
        cell["outputs"] = [o for o in cell["outputs"] if o.get("data") != {} or o.get("metadata")]
