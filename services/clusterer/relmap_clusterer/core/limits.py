"""The memory limit on a similarity graph, under either method."""

from relmap.errors import TooLargeError


def refuse_past(max_bytes: int, needed: int, subject: str, edges: int) -> None:
    if needed > max_bytes:
        raise TooLargeError(
            f"{subject} would have about {edges:,} edges and need about {needed / 1e6:,.1f} MB, "
            f"over the limit of {max_bytes / 1e6:,.1f} MB.",
            "Raise the threshold, cluster fewer relations, or raise RELMAP_MAX_GRAPH_BYTES.",
        )
