"""When two spellings are the same name. Stored maps and search terms depend on it."""

import functools
import re
import unicodedata

_SPELT_OUT = {"corporation": "corp", "incorporated": "inc", "company": "co", "limited": "ltd"}
_LEGAL_FORM = re.compile(r"(?: (?:and )?(?:inc|corp|co|ltd|llc|lp|plc|ag|sa|nv|ab|spa|gmbh|pty))+$")


@functools.lru_cache(maxsize=2**17)
def name_key(name: str) -> str:
    """The name without what varies freely: case, accents, punctuation, "the" and a possessive."""
    text = unicodedata.normalize("NFKD", name.casefold()).replace("&", " and ")
    words = re.findall(r"\w+[+#]*", re.sub(r"['’]s$|[.'’\u0300-\u036f]", "", text))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    return " ".join(words[:1] + [_SPELT_OUT.get(word, word) for word in words[1:]]) or name


def stem(key: str) -> str:
    """A company's key without its legal form."""
    return _LEGAL_FORM.sub("", key)
