"""From a recogniser's spans to a document's names: trimmed, typed and resolved."""
