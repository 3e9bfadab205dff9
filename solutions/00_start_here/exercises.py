"""Chapter 0: Start here."""

from checker import datasets
from checker.answers import Choice, Exercise, Mistake, Probability
from checker.exercises.drills import counts

EXERCISES = [
    Exercise(
        "start.share_late",
        Probability(decimals=3),
        data=datasets.breakfast,
        reference=lambda t: t[1, 1] / t[1].sum(),
        mistakes={
            Mistake(
                "share_of_everyone",
                "A share of everyone",
                "This divides by all the people. The question is about one row of them.",
            ): lambda t: t[1, 1] / t.sum(),
            Mistake(
                "share_of_column",
                "A share of the column",
                "This divides by those who are late. Divide by those who skip breakfast.",
            ): lambda t: t[1, 1] / t[:, 1].sum(),
            Mistake(
                "other_row",
                "The other row",
                "This is the first row. Python counts from 0, so the second row is row 1.",
            ): lambda t: t[0, 1] / t[0].sum(),
            Mistake(
                "other_column",
                "The other column",
                "This is the share who are on time. Those who are late are in column 1.",
            ): lambda t: t[1, 0] / t[1].sum(),
            Mistake(
                "late_per_punctual",
                "One cell divided by the other",
                "This divides by those who are on time. Divide by the whole row.",
            ): lambda t: t[1, 1] / t[1, 0],
        },
        hints=[
            "Only the second row matters. How many people are in it, and how many are late?",
            "The second row is `table[1]`, and its total is `table[1].sum()`.",
        ],
        explanation="A proportion within a group divides by the size of that group: "
        "here, the total of the second row.",
    ),
    Exercise(
        "start.conclusion",
        Choice("abc"),
        reference="b",
        mistakes={
            Mistake(
                "association_as_cause",
                "Association taken for cause",
                "Nobody was assigned a breakfast. Oversleeping could lie behind both variables.",
            ): "a",
            Mistake(
                "tendency_as_rule",
                "A tendency taken for a rule",
                "Look at the first row of the table again: is its second count 0?",
            ): "c",
        },
        hints=[
            "One option is contradicted by the table itself.",
            "Of the other two, one claims more than a survey can show.",
        ],
        explanation="The test says that the two rows differ by more than chance would explain. "
        "It does not say why they differ.",
    ),
]

DRILLS = [counts.share]
