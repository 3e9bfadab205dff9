"""A course that version 0.1.0 (commit 64d27a5) made and graded, with simulated students.

It has that version's three assignments. `loglinear` came as two Moodle downloads, with a roster:

    0261001    right, saved with its outputs; the writing has 2 points, 0.5 extra and a comment
    0261002    resubmitted; `fitted` has a known mistake, and the blank `df` has 0.5 by hand
    0261003    right, but lost `df` to an `input()` above it
    moodle-14  0261004, who typed 0261040
    moodle-15  0261005, who handed in a PDF; 0261006 handed in nothing

0261001 handed `two_factor` in a day late, under the penalty "zero".
"""

import shutil
from pathlib import Path

from checker.grading.course import Course

SCORES = {"0261001": 22.5, "0261002": 17.5, "0261003": 19, "moodle-14": 20, "moodle-15": None}


def released_course(folder):
    shutil.unpack_archive(Path(__file__).with_name("released_course.tar.xz"), folder, filter="data")
    return Course.open(folder)
