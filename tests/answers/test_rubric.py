import pytest

from checker.answers.rubric import Rubric


@pytest.mark.parametrize(
    ("text", "answer", "items"),
    [
        ("Yes.", "Yes.", [("The answer agrees with the model answer.", 4)]),
        ("Yes.\n\n1. One\n   line.\n\n2. Two.", "Yes.", [("One\nline.", 2), ("Two.", 2)]),
        ("Yes.\n- A (2.5 points)\n- B\n- C（1 点）", "Yes.", [("A", 2.5), ("B", 0.5), ("C", 1)]),
        ("- a\n- b\n\nRubric:\n\n* **One**", "- a\n- b\n\nRubric:", [("**One**", 4)]),
        ("- a\n\nSo.", "- a\n\nSo.", [("The answer agrees with the model answer.", 4)]),
    ],
)
def test_the_closing_list_is_the_rubric(text, answer, items):
    rubric = Rubric.read(text, 4)
    assert rubric.model_answer == answer
    assert [(item.text, item.points) for item in rubric.items] == items
