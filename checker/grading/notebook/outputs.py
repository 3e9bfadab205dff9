"""Reading cell outputs that came from a student's process, and so may be anything."""

import re
from typing import Any

TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/latex", "image/svg+xml")
IMAGE_TYPES = ("image/png", "image/jpeg")
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("text was expected")
    return value.encode(errors="replace").decode()  # A lone surrogate cannot be saved.


def read_output(output: Any, execution_count: int) -> dict[str, Any]:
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
