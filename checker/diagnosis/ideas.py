"""The kinds of slip that one edit makes or mends. None of the texts gives the mending away."""

from checker.answers import Mistake
from checker.i18n import translatable

VARIABLE = Mistake(
    "wrong_variable",
    "Another variable",
    "`{found}` is used where another variable belongs. Check what each of the names holds.",
)
LESSONS_VARIABLE = Mistake(
    "lessons_variable",
    "The worked example's variable",
    "`{found}` belongs to the lesson's own example; this exercise is about {wanted}.",
)
PASSED_OVER = Mistake(
    "lessons_variable",
    "The worked example's variable",
    "`{found}` belongs to the lesson's own example, and your own {wanted} is never used.",
)
INDEX = Mistake(
    "wrong_index",
    "Another level or cell",
    "The index picks out something other than what is asked for. Check the order of the axes and "
    "of their levels, and remember that Python counts from 0.",
)
INDEXED_AXIS = Mistake(
    "index_on_wrong_axis",
    "An index on the wrong axis",
    "Indices apply to the axes from the left, and `:` keeps a whole axis. In an array of draws, "
    "the first axis is the draws.",
)
NOT_PICKED = Mistake(
    "nothing_picked",
    "The whole array for a part of it",
    "Every level or cell is used, where only one of them is asked for.",
)
PICKED = Mistake(
    "part_picked",
    "A part of the array for the whole",
    "An index picks out one part, where all of the values are needed.",
)
NUMBER = Mistake(
    "wrong_number",
    "A number that does not belong",
    "The number {found} is not the one that this step needs. Read the exercise's own figures, and "
    "the formula, again.",
)
FIXED_NUMBER = Mistake(
    "fixed_number",
    "A fixed number for a variable",
    "The number {found} is written in, where the value has to come from the data or the arguments.",
)
LABEL = Mistake(
    "wrong_label",
    "Another level, term or option",
    "`{found}` is not the one that the exercise asks about.",
)
MODEL = Mistake(
    "other_model",
    "Another model's result",
    "`{found}` is not the model that is asked for. Check which variables share a bracket.",
)
OPERATOR = Mistake(
    "wrong_operator",
    "Another operation",
    "`{found}` is not the operation that this step needs. Compare it with the formula.",
)
CARET = Mistake(
    "caret_for_power",
    "^ for a power",
    "In Python `^` is no power: it combines the bits of whole numbers.",
)
LOGIC = Mistake(
    "and_or",
    "“And” and “or” confused",
    "`&` needs both statements to hold, and `|` only one of them.",
)
UPSIDE_DOWN = Mistake(
    "upside_down",
    "A ratio upside down",
    "Check which quantity goes on top, and which below.",
)
ORDER = Mistake(
    "wrong_way_round",
    "The wrong way round",
    "The right things are there, but two of them have changed places.",
)
COMPARISON = Mistake(
    "wrong_comparison",
    "Another comparison",
    "The comparison does not say what the exercise says. Check which side should be the larger, "
    "and whether a tie counts.",
)
BRACKETS = Mistake(
    "brackets",
    "Brackets missing or misplaced",
    "The steps are taken in another order than the formula's. Powers come first, then `*` and `/` "
    "from the left, then `+` and `-`.",
)
REACH = Mistake(
    "brackets",
    "Brackets missing or misplaced",
    "`{found}` is applied to too much of the expression, or to too little. Check where its "
    "brackets open and close.",
)
FUNCTION = Mistake(
    "wrong_function",
    "Another function",
    "`{found}` does not compute what this step needs. Say in words what it gives, and compare "
    "that with the exercise.",
)
PART = Mistake(
    "wrong_attribute",
    "Another part of the result",
    "`.{found}` holds another quantity than the one that is needed here.",
)
AXIS = Mistake(
    "wrong_axis",
    "The wrong axis",
    "`axis` names the direction that is summed or averaged away; without it, all of them are. "
    "Check which variable should be left afterwards.",
)
LINING_UP = Mistake(
    "axes_not_lined_up",
    "Values lined up with the wrong axis",
    "NumPy lines arrays up from their last axis. A sum or mean that has lost an axis needs it "
    "kept (`keepdims=True`) or put back (`[:, None]`).",
)
DIVISOR = Mistake(
    "divisor",
    "The other divisor",
    "NumPy divides a sum of squares by n, and pandas by n − 1, unless `ddof` says otherwise. "
    "Check which is asked for.",
)
OPTION = Mistake(
    "wrong_option",
    "An argument missing or too many",
    "What `{found}` computes depends on an argument that is not as this exercise needs it.",
)
STEP_MISSING = Mistake("step_missing", "A step left out", "One step is missing: {found}.")
STEP_EXTRA = Mistake("step_extra", "A step too many", "One step does not belong: {found}.")
SIGN = Mistake("sign", "A sign", "One quantity has the opposite sign. Check each plus and minus.")
FACTOR = Mistake(
    "constant_factor",
    "Out by a constant factor",
    "One quantity is too large or too small by a simple factor. Look in the formula for a "
    "number that multiplies or divides.",
)
TERM_MISSING = Mistake("term_missing", "Something left out", "Something is missing: {found}.")
TERM_EXTRA = Mistake("term_extra", "Something too many", "Something does not belong: {found}.")
INDENTATION = Mistake(
    "indentation",
    "Inside or outside the loop",
    "A line is on the wrong side of its loop. What is indented under `for` runs at every turn, "
    "and the rest only once.",
)
TURNS = Mistake(
    "turns",
    "The loop's turns",
    "The loop does not take all the turns that it needs, or not the right ones.",
)
NOT_CARRIED = Mistake(
    "not_carried_on",
    "A result that is not carried on",
    "The new value goes into `{found}`, but the next step does not start from it.",
)
NOT_KEPT = Mistake(
    "not_kept",
    "A result that is not kept",
    "This line computes a new value, and then drops it. Only `=` puts it into a variable.",
)
NOT_COPIED = Mistake(
    "not_copied",
    "Two names for one array",
    "`=` makes no copy: a change under one name shows under the other, and whole numbers stay "
    "whole.",
)
NOT_GATHERED = Mistake(
    "not_gathered",
    "Only the last turn counts",
    "Each turn of the loop replaces the running result, where it should build on it.",
)
CELL_MISSING = Mistake(
    "cell_missing", "A cell left out", "The sum lacks the term of one of the cells."
)
PRINTED = Mistake(
    "printed", "Printed, and not returned", "`print` only shows a value; `return` hands it back."
)
NOT_CALLED = Mistake(
    "not_called",
    "A function that is not called",
    "Without `()` after its name, this is the function itself and not its result.",
)
WRONG_PART = Mistake(
    "wrong_part",
    "One part is wrong",
    "The rest of the calculation is right, but this part does not have the value that it needs. "
    "Print it, and check it against the data and the formula.",
)
TWO_SLIPS = Mistake(
    "two_slips",
    "Two small slips",
    "The method is right. Check each name, index and number there against the exercise.",
)
# These two are observations, and name no slip.
LACKING = Mistake(
    "",
    "",
    "One way to the answer uses {wanted}, and your code does not. Is a step missing?",
)
RIGHT_SO_FAR = Mistake("", "", "`{found}` is right, so look at what you do with it next.")
STOPPED_EARLY = Mistake(
    "stopped_early",
    "Stopped too early",
    "This value comes up on the way to the answer, but at least one more step follows it.",
)

# What fills {found} above, where it is no piece of code.
STEPS = {
    "sqrt": translatable("taking a square root"),
    "square": translatable("squaring"),
    "log": translatable("taking the logarithm"),
    "exp": translatable("going back from the log scale"),
    "abs": translatable("dropping the sign"),
    "ndtr": translatable("turning a distance into a probability"),
    "mean": translatable("averaging"),
    "sum": translatable("adding up"),
    "round": translatable("rounding"),
    "int": translatable("cutting off the decimals"),
    "complement": translatable("subtracting from 1"),
}
TERMS = {
    "Add": translatable("a term that is added"),
    "Sub": translatable("a term that is subtracted"),
    "Mult": translatable("a factor that multiplies"),
    "Div": translatable("a divisor"),
    "BitAnd": translatable("a further condition"),
}
