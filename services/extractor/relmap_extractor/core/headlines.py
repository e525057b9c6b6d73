"""Headlines With Every Word Capitalised, in which recognisers and parsers take any word for a name."""

import gzip
import json
import re
from functools import cache
from pathlib import Path

from relmap_extractor.core.layout import paragraphs
from relmap_extractor.core.rules.words import ROLES

TABLE = Path(__file__).with_name("capitals.json.gz")
"""How the news capitalises words in mid-sentence: see `training/word_capitals.py`."""
MAX_LENGTH = 200
WORD = re.compile(r"(?<!\w)(?<!\w')\d*[^\W\d]\w*(?:\.\w+)*")
_SMALL = "an?|and|as|at|but|by|for|from|in|into|of|on|or|over|the|to|vs|with"
_PROSE = re.compile(rf"(?<!\S)(?!(?:{_SMALL})\b)[a-z]+(?!\w)")
# One capital shows a name only in mid-sentence. Two in a row show one anywhere.
_NAME_IN_PROSE = re.compile(r"\b[a-z]+,?\s((?:[A-Z]\w+\s?)+)|\b(?!The\b)([A-Z]\w+(?:\s[A-Z]\w+)+)")
_EMPLOYER = re.compile(  # in a byline or a list of people: "Ann Lee, Chairman of Bright Kettle"
    rf"(?:[,(–—]|\s-)\s?(?:\w+\s){{0,4}}?(?:{'|'.join(sorted(ROLES))})\s(?:of|at)\s([^,:;)]+)", re.IGNORECASE
)


def sentence_case(text: str) -> str:
    """The text at the same length, with the common words of such headlines in lower case."""
    pieces, end = [], 0
    for start, stop in paragraphs(text):
        if _is_headline(text, start, stop):
            pieces += [text[end:start], text[start:stop]]
            end = stop
    if not pieces:
        return text
    pieces.append(text[end:])
    found = (name for prose in pieces[::2] for name in _NAME_IN_PROSE.findall(prose))
    names = {word for name in found for word in "".join(name).split()}
    pieces[1::2] = [_lower(headline, names) for headline in pieces[1::2]]
    return "".join(pieces)


def _is_headline(text: str, start: int, stop: int) -> bool:
    return (
        stop - start <= MAX_LENGTH
        and len(text[start:stop].split()) > 2
        and not _PROSE.search(text, start, stop)
    )


def _lower(headline: str, names: set[str]) -> str:
    """A word keeps its capital if it is rare, or the text or the news has it in a name."""
    common, endings, pairs = _table()
    words = list(WORD.finditer(headline))
    spelt = ["of" if word[0] == "Of" else word[0] for word in words]
    employers = {word for name in _EMPLOYER.findall(headline) for word in name.split()}
    letters = list(headline)
    for at, word in enumerate(words[1:], 1):
        runs = (run for n in (1, 2) for run in (spelt[max(0, at - n) : at + 1], spelt[at : at + n + 1]))
        is_known = word[0] in names or word[0] in employers or not pairs.isdisjoint(map(" ".join, runs))
        ends_name = word[0] in endings and spelt[at - 1][0].isupper()
        if word[0] in common and not (is_known or ends_name):
            letters[word.start() : word.end()] = spelt[at] = word[0].lower()
    return "".join(letters)


@cache
def _table() -> list[frozenset[str]]:
    table = json.loads(gzip.decompress(TABLE.read_bytes()))
    return [frozenset(table[part]) for part in ("common", "endings", "pairs")]
