"""`relmap download`: fetch the models ahead of their first use."""

from typing import Annotated, Literal

import typer

from relmap_cli.terminal import note


def download(
    analyzer: Annotated[
        Literal["spacy", "stanza"], typer.Option(help="Whose models to fetch, besides the encoder.")
    ] = "spacy",
) -> None:
    """Fetch the models that are missing, so that nothing later needs the network."""
    from relmap.settings import Settings
    from relmap_clusterer.core import encoder

    settings = Settings()
    if analyzer == "stanza":
        from relmap_extractor.core import stanza_analyzer

        stanza_analyzer.download(settings)
        note("Stanza's models are ready.")
    else:
        from relmap_extractor.core.spacy_model import locate

        note(f"spaCy's model is in {locate(settings)}")
    note(f"The encoder is in {encoder.download(settings)[1].parent}")
