"""One try at an exercise or a drill: judged, explained, recorded and shown."""

from typing import Any

from checker.answers import Exercise
from checker.diagnosis import explain
from checker.i18n import tr
from checker.study.companion import companion
from checker.study.display import ShownVerdict, show
from checker.study.help import folded_help
from checker.study.own_work import work_on
from checker.study.record import Attempt, record_path, save_attempt
from checker.study.session import shell


def attempt(exercise: Exercise, answer: Any, called: str) -> ShownVerdict:
    """`called` is what the student's `check` calls the exercise."""
    seconds = present.seconds() if (present := companion()) else 0.0
    verdict = exercise.judge(answer)
    if verdict.status in ("incorrect", "invalid"):
        verdict = explain(exercise.targets, answer, verdict, work_on(exercise.id, called, seconds))
    footer = []
    if not verdict and exercise.hints and not shell():
        footer.append(tr('For a hint, run `hint("{id}")`.', id=called))
    if verdict.status != "unanswered" and verdict.is_attempt:
        try:
            save_attempt(Attempt(exercise.id, verdict.status, verdict.mistake))
        except OSError:
            footer.append(tr("Your progress could not be saved in {path}.", path=record_path()))
    folded = folded_help(exercise, with_hints=not verdict) if verdict.is_attempt else ""
    return show(ShownVerdict(**vars(verdict), footer=" ".join(footer), help=folded))
