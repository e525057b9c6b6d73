"""Make the two shipped filter models with `relmap train-filter`.

python -m training.train_filters DATA
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from relmap_extractor.core.filters.crf import SHIPPED
from training.filter_labels import EXTRA, write_pairs


def main(data: Path) -> None:
    command = [sys.executable, "-m", "relmap_cli", "train-filter", str(data / "filter" / "pairs.jsonl")]
    with tempfile.TemporaryDirectory() as folder:
        extra = write_pairs(data, EXTRA, Path(folder, "extra.jsonl"))
        for kind in ("crf", "paper"):
            options = ["--filter", kind, "--extra", str(extra), "-o", str(SHIPPED / f"{kind}.filter")]
            subprocess.run([*command, *options], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
