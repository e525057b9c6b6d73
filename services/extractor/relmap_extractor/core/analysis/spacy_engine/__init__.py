"""Two ways to run a spaCy model: `stock` for any model, and `fast` for the default one."""
