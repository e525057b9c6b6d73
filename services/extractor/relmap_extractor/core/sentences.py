"""An analysed sentence: what every analyzer gives and every rule reads."""

from dataclasses import dataclass

NAMED = ("PER", "ORG", "LOC")


@dataclass(slots=True)
class Name:
    """A name in a document, before it has a sentence. Offsets are code points, end excluded."""

    start: int
    end: int
    type: str
    full: str = ""  # its fullest name in the document, once that is known


@dataclass(slots=True)
class Token:
    """A word or a punctuation mark, never white space. `dep` uses the labels of spaCy's English models."""

    text: str
    start: int  # code points into the document
    lemma: str  # lower case
    tag: str  # Penn Treebank
    pos: str  # Universal
    dep: str
    head: int  # position in the sentence; the root is its own head

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(slots=True)
class Mention:
    """A name in a sentence."""

    first: int  # position of its first token
    last: int  # position of its last token
    start: int  # code points into the document
    end: int
    type: str
    name: str  # its fullest name in the document


@dataclass(slots=True)
class ParsedSentence:
    """A sentence with its names, in text order."""

    tokens: list[Token]
    mentions: list[Mention]
