"""The clusterer's tables: immutable snapshots, and each corpus's edits."""
