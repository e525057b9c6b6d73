"""Count how the news capitalises words in mid-sentence, for `relmap_extractor.core.headlines`.

python -m training.word_capitals DATA
"""

import gzip
import json
import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from relmap_extractor.core.headlines import TABLE, WORD
from training.filter_labels import news_documents

MIN_COUNT = 3  # of a name
# From a word in lower case to the next punctuation, so that no sentence starts inside.
RUN = re.compile(r"(?<!\S)[a-z]+(?:\s[A-Za-z]+)+")


def main(data: Path) -> None:
    pairs, joined = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for document in news_documents(data):
        for words in map(WORD.findall, RUN.findall(document.text)):
            pairs.update(pairwise(words))
            joined.update((words[i - 1], words[i + 1]) for i in range(1, len(words) - 1) if words[i] == "of")
    anywhere, after_capital = Counter[str](), Counter[str]()
    for (before, word), count in pairs.items():
        anywhere[word] += count
        after_capital[word] += count * before[0].isupper()
    common = {
        word.title() for word, count in anywhere.items() if word.islower() and count > anywhere[word.title()]
    }
    endings = {word for word in common if after_capital[word] >= max(MIN_COUNT, after_capital[word.lower()])}
    names = {
        joint.join((one, other))
        for joint, counts in ((" ", pairs), (" of ", joined))
        for (one, other), count in counts.items()
        if one[0].isupper()
        and other[0].isupper()
        and (one in common or other in common)
        and count >= max(MIN_COUNT, counts[one.lower(), other.lower()] + counts[one, other.lower()])
    }
    table = {"common": sorted(common), "endings": sorted(endings), "pairs": sorted(names)}
    TABLE.write_bytes(gzip.compress(json.dumps(table).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
