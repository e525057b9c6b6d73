import json
from collections import Counter
from pathlib import Path

from relmap.formats.documents import read_paths
from relmap.formats.partitions import read_partition
from relmap.schemas.documents import Document

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_folder_holds_forty_dated_articles_and_nothing_that_fails():
    assert Counter(isinstance(item, Document) and bool(item.date) for item in read_paths([EXAMPLES])) == {
        True: 40
    }


def test_the_reference_matches_what_is_extracted(relmap):
    done = relmap("extract", EXAMPLES)
    extracted = {json.loads(line)["id"] for line in done.stdout.splitlines()}
    labelled = read_partition(EXAMPLES / "reference.tsv").keys()
    assert done.returncode == 0
    assert len(labelled & extracted) >= 0.95 * len(labelled)
    assert len(labelled & extracted) >= 0.85 * len(extracted)
