"""Follow-through in the homework, from answers that are not numbers."""

from checker.answers import Answer
from checker.authoring.assignments import Master, assignment_sources
from checker.exercises.solutions import Solutions


def test_the_model_of_a_wrong_graph_keeps_its_points():
    master = Master(next(path for path in assignment_sources() if path.stem == "hw08"))
    working = Solutions.of_notebook(master.source_notebook("en"), master.folder).on("A0123")

    def points(model):
        ring = ["BA", "BC", "CD", "AD"]
        answers = {"misfits": working.value("misfits"), "edges": ring, "model": model}
        marks = master.key.mark("A0123", {name: Answer.of(x) for name, x in answers.items()})
        return [mark.points for mark in marks[:3]]

    assert points("[AB][AD][BC][CD]") == [2, 0, 2]
    assert points("[AB][CD]") == [2, 0, 0]
