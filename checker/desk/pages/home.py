"""Home, and an assignment's own pages but for review and marking."""

from statistics import fmean

from checker.desk.handler import Handler
from checker.grading.gradebook.changes import change
from checker.grading.gradebook.decisions import decide
from checker.grading.gradebook.standing import Standing
from checker.grading.reports.returns import upload_steps
from checker.grading.reports.summary import distribution
from checker.i18n import LANGUAGES, tr


def next_step(standing: Standing) -> str:
    """The last part of its page's address; "" while there is no work, and "done" at the end."""
    if not standing.work:
        return ""
    if standing.queue:
        return "review"
    if standing.unmarked:
        return "mark"
    return "done" if standing.is_returned else "return"


class Home(Handler):
    def get(self) -> None:
        keyed = self.desk.course.assignments()
        standings = [each for each in self.desk.standings() if each.name in keyed]
        steps = {each.name: next_step(each) for each in standings}
        means = {each.name: fmean(each.scores) for each in standings if each.scores}
        self.page("home.html", standings=standings, steps=steps, means=means)


class Progress(Handler):
    def get(self) -> None:
        job = self.desk.jobs.current
        if job is None:
            last = self.desk.jobs.latest
            self.finish({"ended": True, "failed": last and last.failed and "\n".join(last.said)})
            return
        label = f"{job.assignment or tr('The term')}: {job.step or tr('Starting')}"
        self.finish({"label": label, "done": job.done, "total": job.total})

    def post(self) -> None:
        """Put away what the last run said."""
        self.desk.jobs.last.pop(self.field("assignment"), None)
        self.done()


class Language(Handler):
    def post(self) -> None:
        if self.field("language") in LANGUAGES:
            self.set_cookie("workbook-desk-language", self.field("language"), expires_days=365)
        self.done(reload=True)


class Assignment(Handler):
    def get(self, name: str) -> None:
        self.page("assignment.html", standing=self.standing(name))

    def post(self, name: str) -> None:
        standing = self.standing(name)
        typed = {key: self.plain_field(key) for key in standing.rules.written}
        rules = {key: text for key, text in typed.items() if text != standing.rules.written[key]}
        number = change(self.desk.book, name, "deadline", "", rules) if rules else None
        if rules and standing.work:
            self.desk.grade(name)
        self.done(tr("Saved."), number)


class TheClass(Handler):
    def get(self, name: str) -> None:
        standing = self.standing(name)
        shares = {}
        for question in standing.questions:
            points = [row.points.get(question.id) for row in standing.readable]
            marked = [each for each in points if each is not None]
            # Not while the only marks are the zeros of those who wrote nothing.
            if question.max_points and marked and (any(marked) or len(marked) == len(points)):
                shares[question.id] = round(100 * fmean(marked) / question.max_points)
        scores = distribution(standing.scores, standing.max_score) if standing.scores else None
        self.page("the_class.html", standing=standing, shares=shares, scores=scores)


class Return(Handler):
    def get(self, name: str) -> None:
        standing = self.standing(name)
        routes = upload_steps(self.desk.course, name) if standing.listed else []
        self.page("return.html", standing=standing, routes=routes)

    def post(self, name: str) -> None:
        self.require_assignment(name)
        number = decide(self.desk.book, name, "return", "", self.field("digest"))
        self.done(tr("{name} is done.", name=name), number, go="/")
