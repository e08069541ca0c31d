"""A server extension: nbgrader's Validate button, on a copy that is mended as grading mends it."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jupyter_server.utils import url_path_join


def _routes() -> dict[str, type]:
    from nbgrader.server_extensions.validate_assignment import handlers

    from onequestion.notebook.mending import mended_copy, readable

    class ValidateHandler(handlers.ValidateAssignmentHandler):
        def validate_notebook(self, path: str) -> dict[str, Any]:
            root = Path(self.root_dir).resolve()
            file = (root / path).resolve()
            if not file.is_relative_to(root):
                return super().validate_notebook(path)  # which refuses it
            with mended_copy(file) as copy:
                reply = super().validate_notebook(copy)
            if reply["success"] and "failed" in reply["value"]:
                reply["value"]["failed"] = readable(reply["value"]["failed"])
            return reply

    return dict(handlers.default_handlers) | {"/assignments/validate": ValidateHandler}


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Takes the place of nbgrader's extension, whose addresses the button calls."""
    if not find_spec("nbgrader"):  # a handout does without it, and so has no button
        return
    app = server.web_app
    app.settings["root_dir"] = server.root_dir
    base, routes = app.settings["base_url"], _routes()
    app.add_handlers(".*$", [(url_path_join(base, at), handler) for at, handler in routes.items()])
