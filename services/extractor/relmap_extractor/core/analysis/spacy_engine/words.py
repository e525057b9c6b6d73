"""Text as spaCy should see it, and the way back to offsets in the untouched text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from relmap_extractor.core.layout import Range
from relmap_extractor.core.names.settling import Name
from relmap_extractor.core.sentences import Token

LONGEST_RUN = 100  # the tokenizer takes quadratic time over a run without spaces
# spaCy's models make a muddle of "co", "-", "founded", so they are shown the stem alone.
_PREFIX = re.compile(r"(?<![\w-])(?:[Cc]o-(?!op|ord)|[Cc]o(?=found)|re-)(?=[a-z]{3})")
_WRAPPED_HYPHEN = re.compile(r"(?<=[^\W\d]-)\r?\n\s*(?=[^\W\d])")


@dataclass(slots=True)
class Words:
    """A `Doc` with no white space tokens, and where each token starts in the document."""

    doc: Doc
    starts: list[int]
    prefixes: dict[int, str]  # by the start of the stem

    def name(self, first: int, stop: int, label: str) -> Name:
        start = self.starts[first] - len(self.prefixes.get(self.starts[first], ""))
        return Name(start, self.starts[stop - 1] + len(self.doc[stop - 1]), label)

    def keep_together(self, spans: Iterable[Range]) -> None:
        """Forbid the parser to end a sentence inside any of these."""
        marks = np.zeros(len(self.starts), np.int64)
        for start, end in spans:
            marks[max(1, bisect_right(self.starts, start)) : bisect_left(self.starts, end)] = -1
        if marks.any():
            self.doc.from_array(["SENT_START"], cast(Any, marks.view(np.uint64)))

    def sentences(self, readings: Iterable[tuple[str, str, str, str, str]]) -> Iterator[list[Token]]:
        """The parsed sentences, given each token's text, lemma, tag, part of speech and dependency."""
        sentence: list[Token] = []
        arcs = self.doc.to_array(["SENT_START", "HEAD"]).view(np.int64).tolist()
        for start, (text, lemma, tag, pos, dep), (opens, reach) in zip(
            self.starts, readings, arcs, strict=True
        ):
            if opens == 1 and sentence:
                yield sentence
                sentence = []
            prefix = self.prefixes.get(start, "")
            sentence.append(
                Token(prefix + text, start - len(prefix), lemma, tag, pos, dep, len(sentence) + reach)
            )
        yield sentence


def tokenize(nlp: Language, text: str, spans: Sequence[Range], cuts: Sequence[int]) -> list[Words]:
    """The words of consecutive spans of a text. No word straddles one of the sorted `cuts`."""
    first = spans[0][0]
    part = text[first : spans[-1][1]]
    prefixes: dict[int, str] = {}

    def hide(prefix: re.Match[str]) -> str:
        stem = first + prefix.end()
        if bisect_right(cuts, stem - len(prefix[0])) < bisect_right(cuts, stem):
            return prefix[0]
        prefixes[stem] = prefix[0]
        return " " * len(prefix[0])

    part = _PREFIX.sub(hide, part)
    printed = np.flatnonzero(~np.char.isspace(np.frombuffer(part.encode("utf-32-le"), "U1"))) + first

    def read(start: int, end: int, gaps: Sequence[int] = ()) -> Words:
        pieces = (part[a - first : b - first] for a, b in pairwise([start, *gaps, end]))
        doc = nlp.make_doc(_respace(" ".join(pieces)))
        # Only white space has changed, so counting printed characters finds each token again.
        lengths = doc.to_array("LENGTH").astype(np.intp)
        return Words(
            doc, printed[printed.searchsorted(start) + lengths.cumsum() - lengths].tolist(), prefixes
        )

    result = []
    for start, end in spans:
        words = read(start, end)
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        if missed := sorted(
            {cut for cut in inside if not part[cut - first].isspace()}.difference(words.starts)
        ):
            words = read(start, end, missed)
        result.append(words)
    return result


def _respace(text: str) -> str:
    runs = (_WRAPPED_HYPHEN.sub("", text) if "\n" in text else text).split()
    if max(map(len, runs), default=0) > LONGEST_RUN:
        runs = [run[at : at + LONGEST_RUN] for run in runs for at in range(0, len(run), LONGEST_RUN)]
    return " ".join(runs) + " "
