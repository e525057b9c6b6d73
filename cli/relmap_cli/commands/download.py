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
    for model in models or [Model.spacy, Model.encoder]:
        note(fetch(model))


def fetch(model: Model) -> str:
    """Download a model unless it is here already, and say where it is."""
    from relmap.settings import Settings

    if model == Model.spacy:
        from relmap_extractor.core.analysis.spacy_model import locate

        return f"spaCy's model is in {locate(Settings())}"
    if model == Model.encoder:
        from relmap_clusterer.core.semantic import encoder

        return f"The encoder is in {encoder.download(Settings())[1].parent}"
    from relmap_extractor.core.analysis import stanza_analyzer

    stanza_analyzer.download(Settings())
    return "Stanza's models are ready."
