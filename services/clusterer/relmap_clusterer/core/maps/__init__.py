"""A clustering as its reader sees it: entities, facts, edits and news."""
