"""Cutting a recogniser's span down to the name."""

import re
from collections.abc import Iterator

from relmap_extractor.core.sentences import NAMED, Name

MAX_LENGTH = 150
QUANTITIES = ("DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL")

TITLE = (
    r"(?:Mrs?|Ms|Miss|Dr|Prof(?:essor)?|Sir|Dame|Lord|Lady|Rev|Sens?|Senator|Reps?|Gov|Governor|Gen|Lt|Col|Sgt|Capt"
    r"|Judge|Justice|President|Chancellor|Minister|Secretary|Chairman|Speaker|Mayor|CEO)\.?"
)
# Datelines, bylines, tickers and asides: what is on either side is a name of its own, or none.
_JOINT = re.compile(
    r"""\s[-–/]+\s | -- | [—()<>\[\]|;"] | :\s | 's\s+(?=(?:[A-Z]\w+\s+)?(?:CEO|Chief|President)\b)
    | (?<=Corp\.|\sInc\.|\sLtd\.)\s+(?=[A-Z][a-z]) (?!Ltd|Inc)""",
    re.VERBOSE,
)
_LEAD = re.compile(r"(?:[^\w]|_|[Tt]he\s(?!\s*(?:Hague|Gambia)\b)|(?:an?|and|of|by|in|at|for|to)\s)*")
_PERSONS_LEAD = re.compile(rf"(?:.*\b{TITLE}\s+(?=[A-Z]))?", re.DOTALL)
_TAIL = re.compile(r"(?:\s*'[sS]|[^\w.!+]|\s(?:and|of|the|for|in)|(?<=\s)\.)$")
_NO_NAME = re.compile(
    rf"{TITLE}|(?:(?:Inc|Corp|Ltd|Co|Plc)\.?\s*)+|Prince|Princess|King|Queen|Ph\.?D\.?|National|Foreign|Economic"
)
_PORTFOLIO = re.compile(
    r"(?:State|Finance|Trade|Agriculture|Foreign|Interior|Defen[cs]e|Energy|Oil|Economics?|Health|Industry)"
    r"(?=\s+(?:Minister|Secretary|Representative)\b)|(?<=Secretary\sof\s)State"
)
_ABBREVIATION = re.compile(r"(?:\b(?:[A-Za-z]|[A-Z][a-z]?[a-z]|Corp|Bros|Calif|Mass|Conn|Mich|Minn|Wash))\.$")
_TICKER = re.compile(
    r"[<(]\s*(?:[A-Z]{2,8}:\s?[A-Z.]{1,6}|\w{1,8}\.[A-Z]{1,2}(?::[^()]{0,50})?(?=\s*[>)])(?<!U\.[SKN]))\s*[>)]|<[A-Z.]{1,8}>"
)


def trim(text: str, name: Name) -> Iterator[Name]:
    """The names in a span: usually one, without its article, title, possessive or stray punctuation."""
    if name.end - name.start > MAX_LENGTH:
        return
    if name.type in QUANTITIES:
        yield name
        return
    joints = _JOINT.finditer(text, name.start, name.end) if name.type in NAMED else ()
    edges = [name.start, *(edge for joint in joints for edge in joint.span()), name.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        start = _after(_LEAD, text, start, end)
        if name.type == "PER":
            start = _after(_PERSONS_LEAD, text, start, end)
        words = text[start:end]
        while tail := _TAIL.search(words):
            words = words[: tail.start()]
        if not _ABBREVIATION.search(words):
            words = words.rstrip(".")
        is_title = _after(_PORTFOLIO, text, start, len(text)) >= start + len(words)
        if _may_be_name(words, name.type) and not is_title and not _in_ticker(text, start):
            yield Name(start, start + len(words), name.type)


def _after(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.match(text, start, end)
    return match.end() if match else start


def _may_be_name(words: str, kind: str) -> bool:
    if kind not in NAMED:
        return bool(words)
    if len(words) < 2 or words.islower() or _NO_NAME.fullmatch(words):
        return False
    return any(map(str.isalpha, words)) and not (kind == "PER" and any(map(str.isdigit, words)))


def _in_ticker(text: str, at: int) -> bool:
    """Whether this place is in "<ACME.N>" or "(NYSE: ACME)"."""
    opening = max(text.rfind(bracket, max(0, at - 40), at) for bracket in "(<")
    ticker = _TICKER.match(text, opening) if opening >= 0 else None
    return bool(ticker and ticker.end() > at)
