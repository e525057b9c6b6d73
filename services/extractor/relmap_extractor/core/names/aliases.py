"""One type and one fullest name for all the ways in which a document writes a name."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from relmap_extractor.core.names.trimming import TITLE
from relmap_extractor.core.sentences import NAMED, Name

Words = tuple[str, ...]

_SPELT_OUT = {"incorporated": "inc", "corporation": "corp", "limited": "ltd", "company": "co", "and": "&"}
LEGAL_FORMS = {*_SPELT_OUT, *_SPELT_OUT.values()} | {
    *("plc", "llc", "llp", "lp", "ag", "sa", "se", "nv", "bv", "ab", "as", "asa", "oy", "oyj", "spa", "gmbh"),
    *("kgaa", "pty", "bhd", "group", "holdings", "holding"),
}
_SMALL_WORDS = {"of", "&", "for", "the", "on", "de"}
# What follows a body's name in the name of another: "Senate" is not short for "Senate Finance Committee".
_OFFSHOOTS = {
    *("committee", "subcommittee", "caucus", "panel", "office", "division", "unit", "foundation", "board"),
    *("administration", "campaign", "court", "police", "council", "department", "republicans", "democrats"),
    *("news", "music", "retail", "cloud", "online", "mobile", "ventures", "studios", "maps", "play", "store"),
}
_HOMES = {"us", "uk"}  # the FDA is the "U.S. Food and Drug Administration"
_GENERATIONS = {"jr", "sr", "ii", "iii"}
_WORD = re.compile(r"[\w&'+]+")
_DEFINED = re.compile(r"\s*\(\W{0,2}([A-Z][\w&.]{1,11})\W{0,2}\)")
_TITLED = re.compile(rf"\b{TITLE}\s+$")
_PLACED = re.compile(r"\b(?:in|at|from|near|across|to|of)\s+$")
_SENTENCE_END = re.compile(r"[.!?]\W*\s|\n\s*\n")
MAX_RIVALS = 20


@dataclass(slots=True, eq=False)
class _Form:
    """The mentions that are spelt with the same words."""

    words: Words
    mentions: list[Name] = field(default_factory=list)
    text: str = ""
    type: str = ""
    fuller: "_Form | None" = None

    @property
    def fullest(self) -> "_Form":
        return self.fuller or self


def resolve(text: str, names: Sequence[Name], retype: bool) -> None:
    """Fill in each name's `full` where it is empty. With `retype`, a name's forms come to share a type."""
    forms: dict[tuple[Words, str], _Form] = {}
    for name in names:
        words = _words(text[name.start : name.end])
        votes = retype and name.type in NAMED and not name.full
        forms.setdefault((words, "" if votes else name.type + name.full), _Form(words)).mentions.append(name)
    longer: dict[Words, list[_Form]] = defaultdict(list)
    for (words, fixed), form in sorted(forms.items(), key=lambda item: -len(item[1].words)):
        spellings = (
            " ".join(re.sub(r"-\s*\n\s*", "-", text[n.start : n.end]).split()) for n in form.mentions
        )
        form.text = form.mentions[0].full or max(spellings, key=lambda s: (not s.isupper(), len(s)))
        form.type = Counter(name.type for name in form.mentions).most_common(1)[0][0]
        rivals = longer.get(words, ())
        if not form.mentions[0].full and len(rivals) <= MAX_RIVALS:
            fitting = [long for long in rivals if _stands_for(text, form, long, retype=not fixed)]
            fitting = [long for long in fitting if long.type == form.type] or fitting
            if len(meant := {long.fullest for long in fitting}) == 1:
                form.fuller = meant.pop()
        for short in set(_short_forms(text, form)):
            longer[short].append(form)
        for name in form.mentions:
            name.full, name.type = form.fullest.text, form.fullest.type


def _words(name: str) -> Words:
    words = _WORD.findall(name.lower().replace(".", "")) or [name]
    return tuple(_SPELT_OUT.get(word, word) for word in words[words[0] == "the" and len(words) > 1 :])


def _without(words: Words, endings: set[str]) -> Words:
    while len(words) > 1 and words[-1] in endings:
        words = words[:-1]
    return words


def _short_forms(text: str, form: _Form) -> Iterator[Words]:
    """The ways in which this name might be shortened."""
    words = form.words
    if len(words) < 2:
        return
    if form.type == "PER":
        words = _without(words, _GENERATIONS)
        yield from (words[at:] for at in range(1, len(words)))
        yield from (words[:1], (words[0], words[-1]))
        return
    if form.type != "LOC":
        yield from (words[:at] for at in range(1, len(words)) if words[at - 1] not in _SMALL_WORDS)
    core = _without(words, LEGAL_FORMS)
    for part in (words, words[:-1] if words[-1] in LEGAL_FORMS else core, core, core[core[0] in _HOMES :]):
        if len(part) > 1:
            yield ("".join(word[0] for word in part),)
            yield ("".join(word[0] for word in part if word not in _SMALL_WORDS),)
    for name in form.mentions:
        defined = _DEFINED.match(text, name.end)
        if defined and _may_abbreviate(defined[1], form.text):
            yield _words(defined[1])


def _may_abbreviate(short: str, name: str) -> bool:
    """Whether most of its letters are in the name: "Ofcom" or "FIFA", but not the "UK" of "Acme (UK)"."""
    letters = [letter in name.lower() for letter in short.lower() if letter.isalpha()]
    return short[0].lower() in {word[0] for word in _words(name)} and sum(letters) >= 0.75 * len(letters)


def _stands_for(text: str, short: _Form, long: _Form, retype: bool) -> bool:
    """Whether, in this text, a short form that fits a longer name does mean it."""
    if short.type != long.type and not (retype and long.type in NAMED):
        return False
    same_type = short.type == long.type
    introduced = long.mentions[0].start < short.mentions[0].start
    is_prefix = long.words[: len(short.words)] == short.words
    if long.type == "PER":
        if is_prefix:
            return same_type and (introduced or long.words[-1] in _GENERATIONS)
        return same_type or _is_surname(text, short, long, introduced)
    if not is_prefix:
        is_acronym = sum(map(str.isupper, short.text)) > 1
        is_defined = any(_DEFINED.match(text, name.end) for name in long.mentions[:MAX_RIVALS])
        return is_defined or (is_acronym and (same_type or short.type != "LOC"))
    rest = set(long.words[len(short.words) :]) - LEGAL_FORMS
    if short.type == "PER" and len(short.words) > 1 and not introduced:  # a founder, then the firm
        return False
    if not rest:
        return short.type != "LOC" or not any(_follows(_PLACED, text, name) for name in short.mentions)
    is_whole = short.words[-1] in LEGAL_FORMS or short.text.isupper()
    if short.type == "LOC" or is_whole or rest & _OFFSHOOTS:
        return False
    return introduced and (same_type or not any(_follows(_TITLED, text, name) for name in short.mentions))


def _is_surname(text: str, short: _Form, person: _Form, introduced: bool) -> bool:
    """True of "Jordan" after "Ann Jordan", but not of "in Jordan", nor in "Ann Dell founded Dell"."""
    if any(name.type == "PER" or _follows(_TITLED, text, name) for name in short.mentions):
        return True
    if short.type == "LOC" and any(_follows(_PLACED, text, name) for name in short.mentions):
        return False
    return introduced and not _beside(text, short, person)


def _follows(cue: re.Pattern[str], text: str, name: Name) -> bool:
    return bool(cue.search(text, max(0, name.start - 15), name.start))


def _beside(text: str, short: _Form, long: _Form) -> bool:
    """Whether the short form comes later in the sentence that introduces the long one."""
    end = long.mentions[0].end
    at = bisect_left(short.mentions, end, key=lambda name: name.start)
    return at < len(short.mentions) and not _SENTENCE_END.search(text, end, short.mentions[at].start)
