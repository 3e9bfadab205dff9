"""Finding a student, and all their work."""

from tornado.web import HTTPError

from checker.desk.handler import Handler, url
from checker.desk.pages.history import described
from checker.grading.gradebook.changes import change
from checker.grading.gradebook.decisions import excuse
from checker.grading.gradebook.log import changes_to
from checker.grading.gradebook.people import Person, search
from checker.i18n import tr

CHANGES_SHOWN = 100


class Search(Handler):
    def get(self) -> None:
        query = self.get_query_argument("q", "")
        found = search(self.desk.people().values(), query)
        if query and len(found) == 1:
            self.redirect(url("student", found[0].key))
        else:
            self.page("students.html", query=query, found=found)


class Student(Handler):
    def _person(self, key: str) -> Person:
        if key not in self.desk.people():
            raise HTTPError(404)
        return self.desk.people()[key]

    def get(self, key: str) -> None:
        person, term = self._person(key), self.desk.term()
        subjects = [
            (name, row.gradebook_id) for name, row in person.rows.items() if row.gradebook_id
        ]
        subjects += [(each.name, person.id_in(each.name)) for each in term.standings]
        changes = changes_to(self.desk.book, subjects)[:CHANGES_SHOWN]
        self.page(
            "student.html",
            person=person,
            term=term,
            total=term.total(person),
            keyed=self.desk.course.assignments(),
            changes=described(self.desk, changes),
        )

    def post(self, key: str) -> None:
        book, name, reason = self.desk.book, self.field("assignment"), self.field("reason")
        standing, student_id = self.standing(name), self._person(key).id_in(name)
        if self.field("action") == "extension":
            until = self.plain_field("until")
            if not until and not standing.rules.extension([student_id]):
                raise ValueError(tr("Type how much more time they get, or their new due date."))
            number = change(book, name, "extension", student_id, until, reason)
            if standing.work:
                self.desk.grade(name)
        else:
            number = excuse(book, name, student_id, reason, self.field("action") == "excuse")
        self.done(tr("Saved."), number)
