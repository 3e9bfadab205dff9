"""The students' wheel: what a notebook imports, and nothing that teaches, grades or serves."""

import hashlib
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from pathlib import Path

from checker.authoring.site.archives import Files
from checker.content import student_files
from checker.i18n import LOCALE
from checker.paths import CONTENT, PACKAGE

NAME = "interaction-workbook"
# Every one of these is met by what Colab has pinned, or is not in Colab at all.
REQUIREMENTS = (
    "chardet>=5.2",
    "ipython>=7.34",
    "ipywidgets>=7.7",
    "matplotlib>=3.8",
    "matplotlib-fontja>=1.1",
    "networkx>=3.2",
    "numpy>=2.0",
    "openpyxl>=3.1",
    "pandas>=2.2",
    "scipy>=1.13",
)
LEFT_OUT = (
    "__main__",
    "authoring",
    "bundled",
    "cli",
    "desk",
    "grading",
    "study/lab",
    "study/workspace",
    "terminal",
)


def wheel_stem() -> str:
    return f"{NAME.replace('-', '_')}-{distribution(NAME).version}"


def wheel_files() -> Files:
    files = {
        f"checker/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if _is_for_students(path)
    }
    for path in sorted(student_files()):
        files[f"checker/bundled/{path.relative_to(CONTENT).as_posix()}"] = path.read_bytes()
    about = f"{wheel_stem()}.dist-info"
    files |= {f"{about}/{name}": text.encode() for name, text in _metadata().items()}
    lines = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    return files | {f"{about}/RECORD": "\n".join([*lines, f"{about}/RECORD,,\n"]).encode()}


def _is_for_students(path: Path) -> bool:
    if path.is_relative_to(LOCALE):  # A catalogue is named after its package.
        return path.suffix == ".mo" and not path.name.startswith(LEFT_OUT)
    inside = path.relative_to(PACKAGE)
    hidden = any(part.startswith((".", "__pycache__")) for part in inside.parts)
    return path.is_file() and not hidden and not inside.as_posix().startswith(LEFT_OUT)


def _metadata() -> dict[str, str]:
    full = distribution(NAME)
    fields = ("Name", "Version", "Summary", "Requires-Python")
    lines = ["Metadata-Version: 2.1", *(f"{field}: {full.metadata[field]}" for field in fields)]
    lines += [f"Requires-Dist: {requirement}" for requirement in REQUIREMENTS]
    return {
        "METADATA": "\n".join(lines) + "\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: workbook\nRoot-Is-Purelib: true\n"
        "Tag: py3-none-any\n",
        "LICENSE": full.read_text("licenses/LICENSE") or "",
    }


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
