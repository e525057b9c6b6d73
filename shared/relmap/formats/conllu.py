"""CoNLL-U: sentences parsed to Universal Dependencies, with entity tags in the last column."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from relmap.errors import InputError
from relmap.formats.spans import entity_type
from relmap.schemas.documents import Span

_TAG = re.compile(r"(?:^|[|\t])(?:(?i:ner|ne|name|ent|entity)=)?(O|[BIESLU]-[\w-]+)(?=$|[|\t])")
_SPACES = re.compile(r"Spaces(Before|After)=((?:\\[stnr])+)")
_ESCAPES = str.maketrans("stnr", " \t\n\r", "\\")
_BLANK = re.compile(r"\s*")


class RowError(InputError):
    """A fault on one line."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(slots=True)
class Word:
    """A syntactic word. What the analysis leaves out is `_`."""

    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int  # counted from 1; 0 for the root
    deprel: str
    start: int = 0  # code points into the document
    misc: str = "_"


@dataclass(slots=True)
class SurfaceToken:
    """What stands in the text: one word, or several as in "don't"."""

    form: str
    misc: str
    words: list[Word] = field(default_factory=list)

    def place(self, start: int) -> None:
        """Give the words offsets. If they do not spell the token, the first one stands for all of it."""
        spelled = "".join(word.form for word in self.words) == self.form
        for index, word in enumerate(self.words):
            if not spelled:
                word.form = "" if index else self.form
            word.start, start = start, start + len(word.form)

    def tagged_parts(self) -> list[tuple[str, int, int]]:
        """The last column and offsets of the token if it has a tag, as in Stanza, or else of each word."""
        parts = [(word.misc, word.start, word.start + len(word.form)) for word in self.words]
        return [(self.misc, parts[0][1], parts[-1][2])] if _TAG.search(self.misc) else parts


@dataclass(slots=True)
class Sentence:
    """A sentence's tokens, and its text if a comment gives it."""

    tokens: list[SurfaceToken]
    comment: str = ""

    @property
    def words(self) -> list[Word]:
        return [word for token in self.tokens for word in token.words]


def parse(conllu: str) -> list[Sentence]:
    """The sentences. Raises `RowError`."""
    lines = enumerate(re.split(r"\r\n?|\n", conllu), 1)
    blocks = (list(block) for filled, block in groupby(lines, lambda line: bool(line[1].strip())) if filled)
    return [sentence for sentence in map(_sentence, blocks) if sentence.tokens]


def has_tags(line: str) -> bool:
    """Whether a row carries an entity tag, be it only `O`."""
    return bool(_TAG.search(line.rstrip().split("\t", 9)[-1])) and not line.startswith("#")


def text_of(sentences: Iterable[Sentence]) -> str:
    """The text, from each sentence's comment if that spells its tokens, and else from the tokens."""
    parts = []
    for sentence in sentences:
        spaces = [
            {side: value.translate(_ESCAPES) for side, value in _SPACES.findall(token.misc)}
            for token in sentence.tokens
        ]
        spelled = "".join(
            space.get("Before", "")
            + token.form
            + space.get("After", " " * ("SpaceAfter=No" not in token.misc))
            for token, space in zip(sentence.tokens, spaces, strict=True)
        )
        unbroken = all(token.form in sentence.comment for token in sentence.tokens)
        same = unbroken and "".join(sentence.comment.split()) == "".join(spelled.split())
        parts.append(f"{sentence.comment} " if same and not any(spaces) else spelled)
    return "".join(parts).rstrip()


def align(sentences: Iterable[Sentence], text: str) -> list[Span]:
    """Give every word its offset in the text, and return the names that the tags mark (BIO, BIOES, BILOU)."""
    names: list[Span] = []
    end = 0
    for sentence in sentences:
        open_type = None
        for token in sentence.tokens:
            start = _BLANK.match(text, end).end()  # type: ignore[union-attr]
            if not text.startswith(token.form, start):
                raise InputError(f"conllu: the text lacks the token {token.form!r:.60} at offset {start}.")
            token.place(start)
            end = start + len(token.form)
            for misc, first, last in token.tagged_parts():
                prefix, _, label = (tag[1] if (tag := _TAG.search(misc)) else "O").partition("-")
                if prefix in "IEL" and label == open_type:
                    names[-1].end = last
                elif label and first < last:
                    names.append(Span(start=first, end=last, type=entity_type(label)))
                open_type = label if prefix in "BI" and first < last else None
    return names


def _sentence(block: list[tuple[int, str]]) -> Sentence:
    sentence, joined_until = Sentence([]), 0
    words: list[tuple[int, Word]] = []
    for number, line in block:
        if line.startswith("#"):
            if comment := re.match(r"#\s*text\s*=(.*)", line):
                sentence.comment = comment[1].strip()
            continue
        cells = [cell.strip() for cell in line.split("\t", 9)]
        if len(cells) < 10:
            raise RowError(f"A CoNLL-U row has ten columns, split by tabs. This has {len(cells)}.", number)
        index, form, lemma, upos, xpos, feats, head, deprel, _, misc = cells
        if span := re.fullmatch(r"\d+-(\d{1,9})", index):
            sentence.tokens.append(SurfaceToken(form, misc))
            joined_until = int(span[1])
        elif "." not in index:  # Empty nodes are not in the text.
            if index != str(len(words) + 1):
                raise RowError(f"Word {len(words) + 1} is due here, not {index!r:.20}.", number)
            if not re.fullmatch(r"\d{1,9}", head):
                raise RowError(f"The head is {head!r:.20}, but every word needs a dependency.", number)
            words.append((number, Word(form, lemma, upos, xpos, feats, int(head), deprel, misc=misc)))
            if len(words) > joined_until:
                sentence.tokens.append(SurfaceToken(form, misc))
            sentence.tokens[-1].words.append(words[-1][1])
    if not all(token.words and token.form for token in sentence.tokens):
        raise RowError("A token of this sentence has no form or no words.", block[0][0])
    if (stray := next(_rootless([word.head for _, word in words]), None)) is not None:
        raise RowError("The heads from this word do not lead to a root.", words[stray][0])
    return sentence


def _rootless(heads: list[int]) -> Iterator[int]:
    rooted = {0}
    for first in range(1, len(heads) + 1):
        path, node = set(), first
        while node not in rooted and node not in path and node <= len(heads):
            path.add(node)
            node = heads[node - 1]
        if node not in rooted:
            yield first - 1
        rooted |= path
