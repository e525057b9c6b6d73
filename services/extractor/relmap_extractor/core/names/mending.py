"""Names that a recogniser cut short or broke in two."""

import re
from collections.abc import Iterator

from relmap_extractor.core.sentences import NAMED, Name

_PARTICLE = r"(?:v[ao]n|de[rnl]?|d[aiou]s?|della|la|le|bin|ibn|ter|al-|el-)"
_REST_OF_PERSON = re.compile(rf"(?:\s+{_PARTICLE})+\s*[A-Z]\w+|,?\s+(?:Jr|Sr)\b\.?")
_ENDS_IN_PARTICLE = re.compile(rf"\s{_PARTICLE}$")
# As in Ann Lee-Kim and Ban Ki-moon, but not "the Lee-Kim ticket" or "Ann Lee-led".
_SECOND_BARREL = re.compile(r"-(?:[A-Z][a-z]\w*|(?!era|led|run|born|like|type)[a-z]{2,4}\b)")
_AFTER_GIVEN_NAME = re.compile(r"-[A-Z][a-z]+\s[A-Z][a-z]\w*")  # Jean-Luc Morel
_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?)\s$")  # but not "the Lee-Kim Summit"
_FIRST_BARREL = re.compile(r"(?<![\w-])(?!(?:Anti|Pro|Ex|Non|Then|Post|Pre|Mid|All)-)[A-Z][a-z]+-$")
_SUFFIX = r"(?:Inc|Corp|Ltd|Plc|PLC|plc|LLC|LLP|GmbH|AG|NV|SpA)\b"
_LEGAL_SUFFIX = re.compile(rf"(?:\s+(?:and|&)\s+Co\b\.?|,?\s+{_SUFFIX})+")
_NAMED_AS_POSSESSIVE = re.compile(
    r"\b(?:McDonald|Moody|Poor|Macy|Lowe|Kohl|Wendy|Domino|Denny|Arby|Sainsbury|Lloyd|Christie|Sotheby|Barron)'s$"
)
_ENDS_IN_SUFFIX = re.compile(rf"\s{_SUFFIX}\.?$")
_HOLDS_POST = re.compile(
    r"[A-Z][a-z]+\s[A-Z][a-z]+(?=,\s(?:the\s|an?\s)?(?:[a-z]+\s)?(?:co-)?"
    r"(?:chair(?:man|woman)?|president|founder|director|executive|CEO|spokes(?:wo)?man|professor)\s(?:of|at|for)\s)"
)


def complete(text: str, names: list[Name]) -> Iterator[Name]:
    """Names in text order, grown over hyphens, particles and legal suffixes, and over what those cover."""
    reached = 0
    for name in names:
        if name.start < reached:
            continue
        end, kind = name.end, name.type
        if kind == "ORG" and (holder := _HOLDS_POST.match(text, name.start)) and holder.end() == end:
            kind = "PER"
        if kind == "PER":
            while particle := _ENDS_IN_PARTICLE.search(text, name.start, end):
                end = particle.start()
            rest = _REST_OF_PERSON.match(text, end)
            is_full = len(text[name.start : end].split()) > 1
            if is_full or not _ARTICLE.search(text, max(0, name.start - 4), name.start):
                rest = rest or (_SECOND_BARREL if is_full else _AFTER_GIVEN_NAME).match(text, end)
            end = rest.end() if rest else end
        if kind == "ORG" and _NAMED_AS_POSSESSIVE.search(text, name.start, end + 2):
            end += 2
        if kind in NAMED:
            end = suffix.end() if (suffix := _LEGAL_SUFFIX.match(text, end)) else end
            kind = "ORG" if _ENDS_IN_SUFFIX.search(text, name.start, end) else kind
        end = name.start + len(text[name.start : end].rstrip())
        barrel = _FIRST_BARREL.search(text, max(reached, name.start - 20), name.start)
        yield Name(barrel.start() if barrel and kind in ("PER", "ORG") else name.start, end, kind)
        reached = end
