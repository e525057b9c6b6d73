"""The paper's method from stock parts: a blockwise scipy product, then `mcl --abc -te 2`.

Usage: python -m benchmarks.mcl_baseline relations.jsonl clusters.tsv. Type pairs are ignored.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse

THRESHOLD = 0.45
BLOCK = 2000


def write_edges(bags: list[set[str]], path: Path) -> None:
    """Each pair whose cosine reaches the threshold, once, in mcl's abc format."""
    words: dict[str, int] = {}
    columns = [words.setdefault(word, len(words)) for bag in bags for word in bag]
    sizes = np.array([len(bag) for bag in bags])
    vectors = sparse.csr_array((np.repeat(sizes**-0.5, sizes), columns, np.r_[0, sizes.cumsum()]))
    with path.open("w") as stream:
        for start in range(0, len(bags), BLOCK):
            block = (vectors[start : start + BLOCK] @ vectors[: start + BLOCK].T).tocoo()
            kept = (block.data >= THRESHOLD - 1e-9) & (block.col < block.row + start)
            edges = (block.row[kept] + start).tolist(), block.col[kept].tolist(), block.data[kept].tolist()
            stream.writelines(f"{a}\t{b}\t{cosine:.6f}\n" for a, b, cosine in zip(*edges, strict=True))


def main(source: Path, target: Path) -> None:
    with source.open(encoding="utf-8") as stream:
        relations = [json.loads(line) for line in stream]
    with TemporaryDirectory() as folder:
        edges, clusters = Path(folder, "edges.abc"), Path(folder, "clusters")
        write_edges([set(relation["mid_lemmas"]) for relation in relations], edges)
        subprocess.run(["mcl", edges, "--abc", "-te", "2", "-o", clusters], check=True, capture_output=True)
        lines = clusters.read_text().splitlines()
    labels = {int(node): label for label, line in enumerate(lines) for node in line.split()}
    rows = (f"{relation['id']}\t{labels.get(node, -1 - node)}\n" for node, relation in enumerate(relations))
    target.write_text("id\tcluster\n" + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
