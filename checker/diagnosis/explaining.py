"""Weighing the evidence on a wrong answer, and putting it into words."""

import logging
from dataclasses import replace
from typing import Any

from checker.answers import Cells, Function, Integer, Mistake, Number, Sampled, Verdict
from checker.answers.kind import Blank, Malformed
from checker.answers.problem import Targets
from checker.answers.slips import COMPLEMENT, WRONG_SIGN
from checker.diagnosis import ideas
from checker.diagnosis.facts import fact_about
from checker.diagnosis.likeness import Likeness, rounds_to, same
from checker.diagnosis.search import Finding
from checker.diagnosis.work import Work
from checker.i18n import tr

LONGEST_QUOTE = 90
NARROW = 0.04  # of the way to the right value: other slips seldom land within such a tolerance
BORROWED = (ideas.LESSONS_VARIABLE, ideas.PASSED_OVER)
# Nobody means these, so they are the cause even where they give a listed mistake's very value.
OF_THE_PEN = (ideas.BRACKETS, ideas.REACH, ideas.CARET, *BORROWED)
REVERSALS = (ideas.COMPARISON, ideas.ORDER, ideas.UPSIDE_DOWN, ideas.SIGN)
VAGUE = (ideas.WRONG_PART, ideas.TWO_SLIPS)
GENERAL = (COMPLEMENT.name, WRONG_SIGN.name)


def is_explained(targets: Targets, handed_in: Any, verdict: Verdict) -> bool:
    """Whether a search could add nothing, where only the value is at hand."""
    if verdict.status not in ("incorrect", "invalid"):
        return True
    likeness = Likeness(targets)
    return bool(verdict.mistake) and not likeness.is_common(likeness.read(handed_in))


def explain(
    targets: Targets, handed_in: Any, verdict: Verdict, work: Work | None = None
) -> Verdict:
    """`verdict`, with the best account of the slip that can be given. Its status stays."""
    if verdict.status not in ("incorrect", "invalid") or not verdict.is_attempt:
        return verdict
    likeness, kind = Likeness(targets), targets.problem.kind
    given = None if isinstance(kind, Function) else likeness.read(handed_in)
    suspects = _suspects(targets, given, verdict) if isinstance(kind, Number | Cells) else []
    is_doubtful = bool(verdict.mistake) and (len(suspects) > 1 or likeness.is_common(given))
    is_known = bool(verdict.mistake) and not is_doubtful
    findings = []
    if work and (work.own or not is_known):
        try:
            findings = work.find_slips(likeness, given, own_only=is_known)
        except Exception:  # It meets any code at all, and the verdict must not be lost to it.
            logging.getLogger(__name__).debug("The search failed.", exc_info=True)
    finding = next((each for each in findings if each.idea.name), None)
    unnamed = replace(verdict, mistake=None, mistake_title=None, section="")
    if is_known:
        is_shown = _shows(targets, given, suspects)
        if not (finding and _overrules(finding, verdict, kind, is_shown)):
            # A share of draws can be a listed mistake's though the code is quite another.
            is_backed = not isinstance(kind, Sampled) or (finding and finding.idea not in VAGUE)
            has_code = work and work.own and not work.own.is_typed_in
            is_guess = isinstance(kind, Integer) or (has_code and not (is_shown and is_backed))
            return _placed(verdict, finding, bool(is_guess))
    if finding and (finding.is_sure or finding.is_theirs or not suspects):
        worded = _worded(unnamed, finding)
        return _beside(worded, verdict, finding) if is_known else worded
    if is_doubtful:
        return replace(unnamed, message=_possibilities(suspects))
    if suspects:  # a listed mistake's value, rounded
        mistake = suspects[0]
        message = f"{tr('It may be this slip, with the result rounded.')} {tr(mistake.nudge)}"
        title, section = tr(mistake.title), mistake.section
        return replace(
            verdict, message=message, mistake=mistake.name, mistake_title=title, section=section
        )
    fact = _fact(targets, handed_in) if verdict.status == "incorrect" else ""
    return replace(verdict, message="\n".join([fact or verdict.message, *map(_idea, findings)]))


def _suspects(targets: Targets, given: Any, verdict: Verdict) -> list[Mistake]:
    """The known mistakes that give this value, or failing that, one that rounds to it."""
    if given is None:
        return []
    kind = targets.problem.kind
    values = {mistake: targets.of(rule) for mistake, rule in targets.problem.mistakes.items()}
    if not verdict.mistake:
        plain = {m: float(v) if isinstance(kind, Number) else v for m, v in values.items()}
        return [mistake for mistake, value in plain.items() if rounds_to(value, given, 2)]
    found = [mistake for mistake, value in values.items() if kind.matches(given, value)]
    found = found or list(kind.slips(given, targets.reference))[:1]
    return list({mistake.name: mistake for mistake in found}.values())


def _shows(targets: Targets, given: Any, suspects: list[Mistake]) -> bool:
    """Whether the value is so close to the known mistake's that chance is no account of it."""
    kind = targets.problem.kind
    if not isinstance(kind, Number) or not suspects:
        return True
    if isinstance(kind, Integer):
        return False
    rule = targets.problem.mistakes.get(suspects[0])
    value = targets.reference if rule is None else targets.of(rule)
    if isinstance(kind, Sampled):
        return kind.tolerance(value) < NARROW * abs(given - float(targets.reference))
    return rule is None or same(float(value), given) or rounds_to(float(value), given, 2)


def _overrules(finding: Finding, verdict: Verdict, kind: Any, is_shown: bool) -> bool:
    """A value can land on a known mistake's by chance; the code knows better."""
    if finding.idea in VAGUE:
        return False
    if verdict.mistake in GENERAL:
        is_mirrored = is_shown and finding.idea in (ideas.INDEX, ideas.INDEXED_AXIS)
        return finding.idea not in REVERSALS and not is_mirrored
    if finding.is_sure and finding.idea in OF_THE_PEN:
        return True
    return not is_shown and (finding.is_sure or not isinstance(kind, Integer))


def _beside(worded: Verdict, known: Verdict, finding: Finding) -> Verdict:
    """The known mistake may be the idea behind the slip in the code, so it is still offered."""
    if finding.is_sure and (known.mistake in GENERAL or finding.idea in BORROWED):
        return worded
    lead = tr("This slip gives much the same value, though you may not have made it:")
    lines = [worded.message, lead, f"• {known.mistake_title}: {known.message}"]
    return replace(worded, message="\n".join(lines))


def _quoted(code: str) -> str:
    code = code.replace("`", "'")
    return (
        code
        if len(code) <= LONGEST_QUOTE
        else f"{code[: LONGEST_QUOTE // 2]} … {code[-LONGEST_QUOTE // 2 :]}"
    )


def _listed(places: tuple[str, ...]) -> str:
    return ", ".join(f"`{_quoted(code)}`" for code in places[:3])


def _placed(verdict: Verdict, finding: Finding | None, is_guess: bool) -> Verdict:
    lines, title = [verdict.message], verdict.mistake_title
    if is_guess:
        lines.insert(0, tr("This slip gives your value, though it may not be the one you made."))
        title = tr("{title} (perhaps)", title=title)
    if finding and finding.code and finding.is_sure and finding.idea is not ideas.TERM_MISSING:
        lines.append(tr("Look at {code}.", code=_listed(finding.code)))
    return replace(verdict, message="\n".join(lines), mistake_title=title)


def _idea(finding: Finding) -> str:
    is_prose = finding.found in (*ideas.STEPS.values(), *ideas.TERMS.values())
    found = tr(finding.found) if is_prose else _quoted(finding.found)
    return tr(finding.idea.nudge, found=found, wanted=finding.wanted)


def _worded(verdict: Verdict, finding: Finding) -> Verdict:
    code, lines = _listed(finding.code), [_idea(finding)]
    if not finding.is_theirs:
        lines.insert(0, tr("This slip gives your value, though it may not be the one you made."))
        if any(0 < len(each) <= LONGEST_QUOTE for each in finding.code):
            lines.append(tr("In code, the slip would look like {code}.", code=code))
    elif code and finding.is_sure:
        lines.insert(0, tr("Look at {code}.", code=code))
    elif code:
        lines.insert(0, tr("The slip may be in {code}.", code=code))
    if rival := finding.rival:
        other = tr("Or else it is in {code}:", code=_listed(rival.code))
        lines.append(f"{tr('Or else:') if rival.code == finding.code else other} {_idea(rival)}")
    if verdict.status == "invalid":
        lines.insert(0, verdict.message)
    name, title = finding.idea.name, tr(finding.idea.title)
    if finding.rival or not (finding.is_sure and finding.is_theirs):
        title = tr("{title} (perhaps)", title=title)
    return replace(verdict, message="\n".join(lines), mistake=name, mistake_title=title)


def _possibilities(suspects: list[Mistake]) -> str:
    lead = tr("Many routes end at a value like this, so it does not show the slip. It may be:")
    return "\n".join([lead, *(f"• {tr(m.title)}: {tr(m.nudge)}" for m in suspects[:3])])


def _fact(targets: Targets, handed_in: Any) -> str:
    kind, reference = targets.problem.kind, targets.reference
    try:
        given = kind.read(handed_in, reference)
    except (Blank, Malformed):
        return ""
    return fact_about(kind, given, reference, *targets.data[:1])
