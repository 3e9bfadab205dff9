from checker.grading.gradebook.late_rules import set_extension
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator
from tests.desks import (
    ABSENT,
    ANONYMOUS,
    DAMAGED,
    ESSAY,
    FINE,
    MISTYPED,
    NAME,
    TWICE,
    folder,
    grades,
    work,
)


def accept(client, student):
    return client.post(
        work(student), action="accept", doubt=client.get(work(student)).values("doubt")
    )


def marks_form(client, course, student, typed):
    page = client.get(work(student))
    questions = [key.removeprefix("points_") for key in grades(course)[FINE] if "points_" in key]
    form = {f"seen:{question}": page.values(f"seen:{question}") for question in questions}
    return (
        form
        | {f"points:{q}": typed.get(q, typed.get("*", "")) for q in questions}
        | {"action": "marks"}
    )


def in_review(course):
    return [key for key, row in grades(course).items() if row["status"] == "needs_review"]


def test_the_queue_reaches_zero_stays_there_and_comes_back_when_undone(client, course, jobs):
    before = grades(course)
    assert in_review(course) == [MISTYPED, ANONYMOUS, TWICE, DAMAGED]
    assert "provisional" in client.get(f"{work(ANONYMOUS)}/feedback").text
    assert (
        "not on the roster" in client.post(work(MISTYPED), 400, action="owner", owners="x")["error"]
    )
    missed = marks_form(client, course, DAMAGED, {"*": "1", "g2": "", "df": ""})
    assert client.post(work(DAMAGED), 400, **missed)["error"].endswith("g2, df")
    attempts = client.get(work(TWICE)).values("attempt")
    decided = [
        accept(client, ANONYMOUS),
        client.post(work(MISTYPED), action="owner", owners=MISTYPED),
        client.post(work(TWICE), action="attempt", attempt=attempts[1]),
        client.post(work(DAMAGED), **marks_form(client, course, DAMAGED, {"*": "1"})),
    ]
    assert jobs and "No submission needs review" in client.get(f"/a/{NAME}/review").text
    grade(course, NAME)
    after = grades(course)
    assert in_review(course) == [] and "No submission needs" in client.get(f"/a/{NAME}/review").text
    assert after[MISTYPED]["score"] == before[MISTYPED]["score"] and after[DAMAGED]["score"] == "11"
    assert "provisional" not in client.get(f"{work(ANONYMOUS)}/feedback").text

    for each in decided:
        client.post(each["undo"])
    client.post(decided[0]["undo"], 400)
    grade(course, NAME)
    assert grades(course) == before


def test_accepting_a_doubt_does_not_accept_later_work(client, course):
    accept(client, ANONYMOUS)
    simulator = Simulator(course, NAME)
    simulator.hand_in(
        folder(ANONYMOUS), simulator.ran(simulator.solved("...", {"df": None, "g2": None}))
    )
    grade(course, NAME)
    assert ANONYMOUS in in_review(course)


def test_an_override_needs_a_reason_and_its_feedback_says_who_marked_it(client, course):
    row = grades(course)[FINE]
    question = next(q for q in ("df", "g2") if row[f"points_{q}"] != "0")
    form = marks_form(client, course, FINE, {question: "0"})
    assert "reason" in client.post(work(FINE), 400, **form)["error"]
    done = client.post(work(FINE), **form, reason="Typed in from the screen")
    client.post(work(FINE), 409, **form, reason="From a second tab")
    assert "Typed in from the screen" in client.get(f"/student/{FINE}").text
    grade(course, NAME)
    assert grades(course)[FINE][f"points_{question}"] == "0"
    assert "✎ Marked by the instructor 0 /" in client.get(f"{work(FINE)}/feedback").text
    client.post(work(FINE), **marks_form(client, course, FINE, {question: "1"}), reason="Appeal")
    assert "changed again" in client.post(done["undo"], 409)["error"]


def test_a_student_is_found_excused_and_given_more_time(client, course):
    for query in ("花子 桜", "桜花子", "０００６"):
        assert f"{FINE} 桜 花子" in client.get("/students", q=query).text
    assert "No student fits" in client.get("/students", q="nobody").text
    client.post(f"/a/{NAME}", due="2020-01-10 23:59", zone="Asia/Tokyo", grace="", per_day="")
    student = f"/student/{ABSENT}"
    assert "The term so far 0.0 F" in client.get(student).text
    for until in ("soon", ""):
        client.post(student, 400, assignment=NAME, action="extension", until=until)
    done = client.post(student, assignment=NAME, action="extension", until="2999-01-01 12:00")
    assert "The term so far" not in client.get(student).text
    client.post(done["undo"])
    client.post(student, assignment=NAME, action="excuse", reason="In hospital")
    set_extension(course, NAME, FINE, "3 days")
    grade(course, NAME)
    assert grades(course)[ABSENT]["status"] == "excused"
    log = client.get("/log").text
    assert (
        "Excused In hospital" in log and f"late.ini {NAME} {FINE} 桜 花子 Extension: 3 days" in log
    )


def test_home_names_the_next_thing_to_do(client, course):
    assert "Review 4 →" in client.get("/").text
    for student in (TWICE, DAMAGED):
        client.post(work(student), action="excuse", reason="A test")
    for student in (MISTYPED, ANONYMOUS):
        accept(client, student)
    assert "Mark 5 →" in client.get("/").text
    while "student" in (seen := client.answer(move="unmarked")):
        client.mark(seen, tick=[], remark=ESSAY)
    assert "Return the marks →" in client.get("/").text
    grade(course, NAME)
    client.post(f"/a/{NAME}/return", digest=client.get(f"/a/{NAME}/return").values("digest"))
    grade(course, NAME)
    assert "✓ Returned" in client.get("/").text
    client.mark(client.answer(FINE), points="3")
    assert "Changed since you returned it" in client.get("/").text


def test_a_groups_work_is_marked_once_and_counts_for_each(client, course):
    client.post(work(FINE), action="owner", owners=f"{FINE}、{ABSENT}")
    client.post(work(DAMAGED), action="nobody")
    grade(course, NAME)
    assert client.answer()["total"] == 5 and "Review 3 →" in client.get("/").text
    client.mark(client.answer(FINE), points="3")
    totals = [
        client.get(f"/student/{each}").text.partition("so far")[2][:7] for each in (FINE, ABSENT)
    ]
    assert totals[0] == totals[1] and float(totals[0].split()[0]) > 0
    assert "Not handed in" in client.get(f"/student/{DAMAGED}").text
