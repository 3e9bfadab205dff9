"""The arguments that a reader's message spells out."""

import re
from ast import literal_eval

TEXT = r"""(?:"[^"]*"|'[^']*')"""
ARGUMENT = re.compile(rf"(\w+)=(True|False|{TEXT}|\[(?:{TEXT}|[\d, ])+\]|\{{[^}}]+\}})")


def offered_by(message):
    return [(name, literal_eval(text)) for name, text in ARGUMENT.findall(str(message))]
