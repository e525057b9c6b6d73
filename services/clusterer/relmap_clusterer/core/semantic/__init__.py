"""The default method: predicates grouped by what they mean."""
