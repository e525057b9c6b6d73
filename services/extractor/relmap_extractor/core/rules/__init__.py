"""From a parsed sentence to candidates, each with its predicate."""
