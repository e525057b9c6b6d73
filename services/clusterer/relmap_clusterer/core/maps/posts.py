"""Which post a title names. One family holds many posts, and a move between two of them is news."""

import functools
import re

_POSTS = {
    "chair": r"chair(?:s|ed|ing|man|men|woman|person|manship)?",
    "chief executive": r"chief executive|ceo",
    "finance chief": r"chief financ\w+ officer|cfo|financ\w+ (?:chief|director)",
    "operations chief": r"chief operat\w+ officer|coo",
    "technology chief": r"chief tech\w+ officer|cto",
    "president": r"presiden(?:t|cy)",
    "prime minister": r"prime minister|premier(?! league)",
    "": r"chief \w+ officer|managing director|general manager|(?:director|secretary) general"
    r"|minister|secretary|captain|chancellor|coach|commissioner|director|editor|governor|mayor|senator|speaker|treasurer",
}
"""The spellings of each post. Those of the last line stand for themselves. "Boss" and "head" name none."""

_TITLE = re.compile(
    rf"\b(?:(vice|deputy|assistant) )?(?:{'|'.join(f'({each})' for each in _POSTS.values())})\b"
)


@functools.lru_cache(maxsize=2**16)
def post_of(phrase: str) -> str:
    """The same for "chairs" and "new chairwoman of", and empty if the phrase names no post."""
    title = _TITLE.search(phrase.lower().replace("-", " "))
    if not title:
        return ""
    deputy, *spellings = title.groups()
    post = next(post or spelling for post, spelling in zip(_POSTS, spellings, strict=True) if spelling)
    return f"deputy {post}" if deputy else post
