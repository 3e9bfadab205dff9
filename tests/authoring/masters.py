"""Small one-file assignments. The cell after their opening is cell 4, and starts at line 17."""

OPENING = """\
```python
import numpy as np
import pandas as pd

from checker import check, datasets, models
```

```python
student_id = "..."
```

```python
table = datasets.student_table(student_id, [[40, 10], [25, 25]], n=400)
counts = table.values
```"""


def question(name, solution, below="", options=""):
    lines = ["### BEGIN SOLUTION", solution, "### END SOLUTION", f'check("{name}", {name})', below]
    return f"```python {options}\n" + "\n".join(lines).strip() + "\n```"


def write(folder, *cells, opening=OPENING):
    path = folder / "own.md"
    path.write_text("\n\n".join(filter(None, [opening, *cells])) + "\n", encoding="utf-8")
    return path
