"""An index in which any stretch of Japanese text can be found."""

import re

from sphinx.search import SearchLanguage


class JapaneseSearch(SearchLanguage):
    """Sphinx's own index cuts 交互作用 into words, while its search box leaves a query whole.

    The box looks inside the indexed terms for a query of three characters or more, but only if no
    term equals it. So each run of letters is indexed whole, with a mark that no query can hold,
    and so is each of its stretches of one or two characters.
    """

    lang = "ja"
    language_name = "Japanese"

    def split(self, input: str) -> list[str]:
        runs = re.findall(r"\w+", input)
        short = [run[i : i + size] for run in runs for size in (1, 2) for i in range(len(run))]
        return [f"{run}." for run in runs] + short

    def word_filter(self, word: str) -> bool:
        return True
