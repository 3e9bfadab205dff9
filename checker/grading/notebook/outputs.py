"""Reading cell outputs that came from a student's process or notebook, and so may be anything."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/latex", "image/svg+xml")
IMAGE_TYPES = ("image/png", "image/jpeg")
CELL_CHARACTERS, CELL_OUTPUTS = 50_000, 200
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("text was expected")
    return value.encode(errors="replace").decode()  # A lone surrogate cannot be saved.


def read_output(output: Any, execution_count: int | None) -> dict[str, Any]:
    """A valid notebook output. Raises KeyError, TypeError or ValueError for anything else."""
    kind = output["output_type"]
    if kind == "stream":
        name = "stderr" if output["name"] == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": text(output["text"])}
    if kind == "error":
        return error_output(*map(text, [output["ename"], output["evalue"], *output["traceback"]]))
    known = [mime for mime in TEXT_TYPES + IMAGE_TYPES if mime in output["data"]]
    data = {mime: text(output["data"][mime]) for mime in known}
    if not all(BASE64.fullmatch(data.get(mime, "")) for mime in IMAGE_TYPES):
        raise ValueError("base64 was expected")
    shown: dict[str, Any] = {"output_type": "display_data", "data": data, "metadata": {}}
    if kind == "execute_result":
        shown |= {"output_type": kind, "execution_count": execution_count}
    return shown


def error_output(name: str, value: str, *traceback: str) -> dict[str, Any]:
    lines = list(traceback) or [f"{name}: {value}"]
    return {"output_type": "error", "ename": name, "evalue": value, "traceback": lines}


def saved_outputs(outputs: Any) -> Iterator[dict[str, Any]]:
    """The valid ones among a saved cell's outputs, each text in one piece."""
    for output in outputs[:CELL_OUTPUTS] if isinstance(outputs, list) else ():
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            data = {mime: _whole(each) for mime, each in output.get("data", {}).items()}
            whole = {**output, "data": data, "text": _whole(output.get("text"))}
            yield read_output(whole, None)


def _whole(lines: Any) -> Any:
    is_text = isinstance(lines, list) and all(isinstance(line, str) for line in lines)
    return "".join(lines) if is_text else lines


def for_showing(output: dict[str, Any]) -> dict[str, Any]:
    """A valid output as a picture or as text of bounded length: nothing that a browser runs."""
    if output["output_type"] == "stream":
        return {**output, "text": output["text"][:CELL_CHARACTERS]}
    if output["output_type"] == "error":
        parts = [output["ename"], output["evalue"], *output["traceback"][-20:]]
        return error_output(*(part[:2_000] for part in parts))
    data = output["data"]
    pictures = ({mime: data[mime]} for mime in IMAGE_TYPES if mime in data)
    shown = next(pictures, {"text/plain": data.get("text/plain", "")[:CELL_CHARACTERS]})
    return {"output_type": "display_data", "data": shown, "metadata": {}}
