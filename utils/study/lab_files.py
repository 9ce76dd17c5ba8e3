"""JupyterLab's way to the disk, on which no version of a notebook is replaced unseen."""

import hashlib
import secrets
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from utils.study.dead_widgets import drop_widgets
from utils.study.update import keep_earlier

# A request does not say which tab it is from. So an opened notebook gets a mark in its metadata,
# which comes back with each save, and never reaches the disk.
MARK = "course_opening"


class LabFiles(AsyncLargeFileManager):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._seen: dict[str, bytes] = {}  # by mark, the version that was last read or written

    async def get(self, path: str, *arguments: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *arguments, **options)
        if notebook := _notebook_in(model):
            drop_widgets(notebook)  # another program may have saved them
            notebook["metadata"][MARK] = mark = secrets.token_hex(8)
            self._seen[mark] = _version(self._file(path))
        return model

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        if not (notebook := _notebook_in(model)):
            return await super().save(model, path)
        drop_widgets(notebook)
        mark, file = str(notebook.get("metadata", {}).pop(MARK, "")), self._file(path)
        if file.is_file() and _version(file) != self._seen.get(mark):
            self._keep(file)
        saved = await super().save(model, path)
        if mark:
            self._seen[mark] = _version(file)
        return saved

    async def restore_checkpoint(self, checkpoint_id: str, path: str) -> None:
        """Automatic saves make no checkpoints, so the last one may be from weeks ago."""
        self._keep(self._file(path))
        await super().restore_checkpoint(checkpoint_id, path)

    def _file(self, path: str) -> Path:
        return Path(self._get_os_path(path))

    def _keep(self, file: Path) -> None:
        self.log.warning("The version being replaced is %s", keep_earlier(file, file.read_bytes()))


def _notebook_in(model: dict[str, Any]) -> dict[str, Any] | None:
    content = model.get("content")
    return content if model.get("type") == "notebook" and isinstance(content, dict) else None


def _version(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()
