"""`relmap download`: fetch the models ahead of their first use."""

from enum import StrEnum
from typing import Annotated

import typer

from relmap_cli.terminal import note


class Model(StrEnum):
    spacy = "spacy"
    encoder = "encoder"
    stanza = "stanza"


def download(
    models: Annotated[list[Model] | None, typer.Argument(show_default="spacy encoder")] = None,
) -> None:
    """Fetch the models that are missing, so that nothing later needs the network."""
    from relmap.settings import Settings

    settings = Settings()
    models = models or [Model.spacy, Model.encoder]
    if Model.spacy in models:
        from relmap_extractor.core.analysis.spacy_model import locate

        note(f"spaCy's model is in {locate(settings)}")
    if Model.encoder in models:
        from relmap_clusterer.core import encoder

        note(f"The encoder is in {encoder.download(settings)[1].parent}")
    if Model.stanza in models:
        from relmap_extractor.core.analysis import stanza_analyzer

        stanza_analyzer.download(settings)
        note("Stanza's models are ready.")
