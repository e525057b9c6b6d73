"""Where a text's paragraphs and sentences surely end. All offsets are into the untouched text."""

import re
from collections.abc import Iterator
from itertools import pairwise

Range = tuple[int, int]
Section = list[list[Range]]
"""Paragraphs, each as its stretches: the text that an analyzer takes at once."""

MAX_STRETCH = 4000  # characters; no real sentence comes near it
MAX_SECTION = 12_000
WIDEST_WRAP = 200

DATELINE = re.compile(
    r"""^[ ]{0,9}(?: [A-Z]{2}[A-Z\ .'/-]{1,40} (?:,\ [A-Z][\w.\ ]{1,20}){0,2}
                 \ {0,3} (?:\([A-Z][\w./\ ]{1,25}\))?
               | [A-Z][a-z]{2,4}\.?\ \d\d?\ \([A-Z]\w{1,15}\) | Reuters | \((?:CNN|AP|Reuters)\) )
        \ {0,3}(?:[–—]|--|(?<=\ )-)\s+(?=["'A-Z])""",
    re.VERBOSE | re.MULTILINE,
)
"""Such as "PARIS, May 2 (Reuters) - ": where and by whom a story was filed, which is no part of it."""

_ODD = re.compile(r"[‘’“”‐‑\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_PLAIN = dict(zip("‘’“”‐‑", "''\"\"--", strict=True))
_DASH_AS_HYPHEN = re.compile(r"–(?<=\w–)(?=(?:based|born|owned|backed|led|listed|headquartered)\b)")
_HEADING = re.compile("#{1,6} ")
_ITEM = re.compile(r"(?:#{1,6} |[*•▪‣]|- (?=[A-Z])|\d{1,2}[.)] (?=[A-Z]))|\||[-=]{3}")
# A short capitalised word may be an abbreviation, so the parser decides on those.
_FULL_STOP = re.compile(
    r"""\.(?:(?<=\w{5}\.)|(?<=[a-z]{4}\.)|(?<=\s[a-z]{3}\.)|(?<=[\d)%"]\.))["')]?\s+(?=["']?[A-Z])"""
)
_MARKDOWN = re.compile(
    r"""(?=[]\[*_`>!])(?:`+ | ^>+ | (?<=^>\ )> | !?\[(?=[^]\[]{0,300}\]\()
    | \]\((?:[^()\n]|\([^()\n]{0,99}\)){0,999}\)
    | (?<![\w*])[*_]{1,3}(?=[^\s*_]) | (?<=[^\s*_])[*_]{1,3}(?![\w*]))""",
    re.VERBOSE | re.MULTILINE,
)
# Feeds and exports leave these in a text. Tickers such as <BR> are in capitals.
_TAG = re.compile(r"</?(?:(p|div|li|h[1-6])|[abiu]|em|strong|span|br|ul|ol|img)(?:\s[^<>]{0,999})?/?>")
_LAST_GAP = re.compile(r".*\s", re.DOTALL)


def plain(text: str) -> str:
    """The text at the same length, with plain quotes and hyphens, and no markup or invisible marks."""
    text = _DASH_AS_HYPHEN.sub("-", _ODD.sub(lambda match: _PLAIN.get(match[0], " "), text))
    text = _TAG.sub(lambda match: ("\n" if match[1] else " ") * len(match[0]), text)
    return _MARKDOWN.sub(lambda match: " " * len(match[0]), text)


def sections(text: str) -> Iterator[Section]:
    """A text of any length, in sections of bounded size."""
    section: Section = []
    for paragraph in paragraphs(text):
        for at, (start, end) in enumerate(stretches(text, *paragraph)):
            if text[start:end].isspace():
                continue
            if section and end - section[0][0][0] > MAX_SECTION:
                yield section
                section = []
            if at == 0 or not section:
                section.append([])
            section[-1].append((start, end))
    if section:
        yield section


def paragraphs(text: str) -> Iterator[Range]:
    """Paragraphs, headings and list items. A line break that only wraps a sentence ends none."""
    block: list[tuple[int, str]] = []
    start = 0
    for line in [*text.splitlines(keepends=True), ""]:
        if words := line.strip():
            block.append((start + line.index(words[0]), words))
        elif block:
            yield from _unwrap(block)
            block = []
        start += len(line)


def _unwrap(lines: list[tuple[int, str]]) -> Iterator[Range]:
    width = min(max(len(line) for _, line in lines), WIDEST_WRAP)
    first, opening = lines[0]
    if (dateline := DATELINE.match(opening)) and dateline.end() < len(opening):
        yield first, first + len(dateline[0].rstrip())
        first += dateline.end()
    for (start, line), (following_start, following) in pairwise(lines):
        ended_early = len(line) + len(following.split(maxsplit=1)[0]) < width * 0.6
        unwrapped = (ended_early and width > 50) or len(line) > WIDEST_WRAP
        runs_on = following[0].islower() or line.endswith((",", "-", " and", " of", " the", " by", " to"))
        runs_on = runs_on or (line[0].islower() and line[-1].isalpha())  # no heading starts in lower case
        if (unwrapped and not runs_on) or _HEADING.match(line) or _ITEM.match(following):
            yield first, start + len(line)
            first = following_start
    yield first, lines[-1][0] + len(lines[-1][1])


def stretches(text: str, start: int, end: int) -> Iterator[Range]:
    """A paragraph cut at the full stops that cannot be anything else, and wherever it goes on too long."""
    for stop in [*(match.end() for match in _FULL_STOP.finditer(text, start, end)), end]:
        while stop - start > MAX_STRETCH:
            gap = _LAST_GAP.match(text, start, start + MAX_STRETCH)
            cut = gap.end() if gap else start + MAX_STRETCH
            yield start, cut
            start = cut
        yield start, stop
        start = stop
