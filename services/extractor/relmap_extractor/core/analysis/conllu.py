"""Documents that come already analysed."""

from relmap.formats import conllu
from relmap.formats.spans import entity_type
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap_extractor.core.analysis.analyzer import assemble
from relmap_extractor.core.analysis.universal import convert
from relmap_extractor.core.names.settling import settle
from relmap_extractor.core.sentences import ParsedSentence


def analyse(document: Document, options: ExtractionOptions) -> list[ParsedSentence]:
    """The sentences of `document.conllu`, with the names that it tags. Needs no model."""
    sentences = conllu.parse(document.conllu or "")
    tagged = conllu.align(sentences, document.text)
    if document.entities is None:
        types = set(map(entity_type, options.entity_types))
        wanted = [span for span in tagged if span.type in types]
        document = document.model_copy(update={"entities": wanted})
    return assemble(document, (convert(s.words) for s in sentences), settle(document, [], options))
