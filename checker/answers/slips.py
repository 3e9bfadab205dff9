"""Mistakes that any exercise of a kind can meet, recognised without being listed."""

from checker.answers.verdict import Mistake

PERCENTAGE = Mistake(
    "percentage",
    "A percentage",
    "The exercise asks for a probability, which runs from 0 to 1.",
)
COMPLEMENT = Mistake(
    "complement",
    "The other tail",
    "This is the probability that the statement is false. Check which way your inequality points.",
)
WRONG_SIGN = Mistake(
    "wrong_sign",
    "The opposite sign",
    "The size is right. Check what is subtracted from what, and which level is asked for.",
)
TOO_FEW_DECIMALS = Mistake(
    "too_few_decimals",
    "Rounded too far",
    "This is close, but has fewer decimals than the exercise asks for. You need not round at all.",
)
TRANSPOSED = Mistake(
    "transposed",
    "A transposed table",
    "The values are right, but the axes are in another order. Check which variable gives the rows.",
)
SOME_MISSING = Mistake(
    "some_missing",
    "Something is missing",
    "Everything that you have listed belongs in the answer, but there is more.",
)
SOME_EXTRA = Mistake(
    "some_extra",
    "More than is needed",
    "Nothing is missing, but not everything that you have listed belongs in the answer.",
)
NOT_RANDOM = Mistake(
    "not_random",
    "The same value at every call",
    "Draw from the generator that is passed in. One that is seeded inside the function starts "
    "afresh each time.",
)
