"""Collecting a cell's outputs in the student's process, up to the limit."""

import io
import json
from base64 import b64encode
from typing import Any

from checker.grading.notebook.outputs import CELL_CHARACTERS, CELL_OUTPUTS, IMAGE_TYPES, TEXT_TYPES
from checker.i18n import tr


class Recorder:
    """What does not fit is dropped, and the cell goes on: printing too much costs no marks."""

    def __init__(self) -> None:
        self.room = 2**24  # bytes of JSON left for the whole notebook
        self.clear()

    def clear(self) -> None:
        self._outputs: list[dict[str, Any]] = []
        self._characters, self._is_cut = CELL_CHARACTERS, False

    def write(self, name: str, text: str) -> None:
        kept = text[: self._characters]
        self._characters -= len(kept)
        self._is_cut |= len(kept) < len(text)
        if self._outputs and self._outputs[-1].get("name") == name:
            self._outputs[-1]["text"] += kept
        elif kept:
            self.add({"output_type": "stream", "name": name, "text": kept})

    def show(self, kind: str, data: dict[str, Any]) -> None:
        shown = {mime: data[mime] for mime in TEXT_TYPES if isinstance(data.get(mime), str)}
        for mime in IMAGE_TYPES:
            if isinstance(image := data.get(mime), bytes | str):
                shown[mime] = b64encode(image).decode() if isinstance(image, bytes) else image
        if len(shown.get("text/plain", "")) > CELL_CHARACTERS:
            shown["text/plain"], self._is_cut = shown["text/plain"][:CELL_CHARACTERS], True
        self.add({"output_type": kind, "data": shown})

    def add(self, output: dict[str, Any]) -> None:
        if len(self._outputs) < CELL_OUTPUTS or output["output_type"] == "error":
            self._outputs.append(output)
        else:
            self._is_cut = True

    def take(self) -> list[dict[str, Any]]:
        taken = []
        for output in self._outputs:
            if (size := len(json.dumps(output))) <= self.room:
                self.room -= size
                taken.append(output)
            else:
                self._is_cut = True
        if self._is_cut:
            note = "\n" + tr("[The rest of this output was left out.]") + "\n"
            taken.append({"output_type": "stream", "name": "stderr", "text": note})
        self.clear()
        return taken


class Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, name: str, recorder: Recorder) -> None:
        self.name, self._recorder = name, recorder

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._recorder.write(self.name, text)
        return len(text)
