"""From text to parsed sentences, with spaCy, Stanza or CoNLL-U behind one interface."""
