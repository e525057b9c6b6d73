"""`relmap corpora`."""

from collections import Counter

from relmap_cli.terminal import note, show_table


def corpora() -> None:
    """List the stored corpora, and how many maps each has."""
    from relmap_cli.embedded import connect

    with connect("extractor", "clusterer") as client:
        stored, clusterings = list(client.extractor.corpora()), list(client.clusterer.clusterings())
    maps = Counter(clustering.corpus for clustering in clusterings if clustering.corpus)
    mapped = {(clustering.corpus_uid, clustering.revision) for clustering in clusterings if clustering.is_map}
    rows = [
        (
            corpus.name,
            corpus.documents,
            corpus.relations,
            f"{corpus.updated_at.astimezone():%Y-%m-%d %H:%M}",
            maps[corpus.name],
            "yes" if (corpus.uid, corpus.revision) in mapped else "no",
        )
        for corpus in stored
    ]
    if rows:
        show_table(None, ["Corpus", "Documents", "Relations", "Changed", "Maps", "Up to date"], rows)
    else:
        note("There is no corpus yet. `relmap run PATH` makes one.")
    if left := sorted(maps.keys() - {corpus.name for corpus in stored}):
        note(f"Deleted corpora still have maps: {', '.join(left)}. `relmap delete NAME --all` deletes them.")
