"""Every benchmark, one after another: `python benchmarks/run.py [NAME ...]`."""

import subprocess
import sys
from pathlib import Path

NAMES = (
    "gibbs",
    "ipf",
    "posteriors",
    "repeated_coverage",
    "grading",
    "desk",
    "interface",
    "plots",
    "readers",
)

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}\n", flush=True)
        # A process each, so that one's imports and memory do not flatter the next.
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
