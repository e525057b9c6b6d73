"""`relmap corpora`."""

from relmap_cli.terminal import note, show_table


def corpora() -> None:
    """List the stored corpora."""
    from relmap_cli.embedded import connect

    with connect("extractor") as client:
        rows = [
            (
                corpus.name,
                corpus.documents,
                corpus.relations,
                f"{corpus.updated_at.astimezone():%Y-%m-%d %H:%M}",
            )
            for corpus in client.extractor.corpora()
        ]
    if rows:
        show_table(None, ["Corpus", "Documents", "Relations", "Changed"], rows)
    else:
        note("There is no corpus yet. `relmap run PATH` makes one.")
