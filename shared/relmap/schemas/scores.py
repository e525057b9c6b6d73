"""What the evaluator measures. A value that is undefined is null, and `undefined` says why."""

from typing import Literal

from pydantic import Field

from relmap.schemas.base import Request, Schema


class ScoringOptions(Request):
    """What to report beside the point scores."""

    beta: float = Field(1.0, ge=0.001, le=1000)
    """In F-beta, recall counts this many times as much as precision."""
    intervals: bool = False
    confidence: float = Field(0.95, ge=0.5, le=0.9999)
    resamples: int = Field(200, ge=20, le=10_000)
    seed: int = Field(0, ge=0)
    errors: int = Field(0, ge=0, le=1000)
    """How many of the worst splits, and of the worst merges, to explain."""


class InternalOptions(Request):
    """The parameters of connectivity."""

    neighbours: int = Field(20, ge=1, le=10_000)
    sample: int = Field(5000, ge=1)
    """The most items that connectivity is measured on."""
    seed: int = Field(0, ge=0)


class PrecisionRecall(Schema):
    """Precision, recall and their harmonic means."""

    precision: float | None
    recall: float | None
    f1: float | None
    f_beta: float | None


class Confusion(PrecisionRecall):
    """The outcomes of true/false decisions, and their ratios."""

    jaccard: float | None
    tp: int
    fp: int
    fn: int
    tn: int


class BinaryScores(Confusion):
    """True/false decisions against the truth."""

    items: int
    accuracy: float
    undefined: dict[str, str] = {}


class Interval(Schema):
    """A confidence interval."""

    low: float
    high: float


class Piece(Schema):
    """The items that a reference cluster and a predicted cluster share."""

    cluster: str | None
    """The cluster on the other side. Null for the items that the prediction lacks."""
    name: str | None = None
    """That cluster's readable name, where it is a stored one."""
    size: int
    examples: list[str]


class Mistake(Schema):
    """A reference cluster that was split, or a predicted cluster that merges several."""

    cluster: str
    name: str | None = None
    size: int
    """Its items that are in the reference."""
    pairs: int
    """The true pairs that the split loses, or the false pairs that the merge makes."""
    parts: int
    pieces: list[Piece]
    """Its largest parts."""


class ErrorReport(Schema):
    """Where the pairs went wrong, worst first."""

    splits: list[Mistake]
    merges: list[Mistake]


class Scores(Schema):
    """A clustering against a reference."""

    items: int
    """The reference's items, which are the ones scored."""
    coverage: float
    """The share of them that the prediction holds. The others count as clusters of one."""
    missing: int
    extra: int
    """Predicted items that the reference lacks. They are left out of the scores."""
    grouped: int
    """The paper's Table 3: reference items in a predicted cluster of two or more."""
    grouped_share: float
    predicted_clusters: int
    reference_clusters: int
    pairwise: Confusion
    bcubed: PrecisionRecall
    purity: float
    inverse_purity: float
    mi: float
    """In nats."""
    nmi: float
    homogeneity: float
    completeness: float
    ari: float
    macro_recall: float | None
    """Pairwise recall, averaged over the reference clusters of two or more."""
    undefined: dict[str, str] = {}
    """The reason for each null, by its path, such as `pairwise.precision`."""
    intervals: dict[str, Interval] | None = None
    """By path too."""
    errors: ErrorReport | None = None
    groups: dict[str, "Scores"] | None = None


class Difference(Schema):
    """One measure of two clusterings on the same reference."""

    first: float | None
    second: float | None
    difference: float | None
    """Second minus first."""
    interval: Interval | None
    p_value: float | None
    better: Literal["first", "second"] | None
    """Null if the interval holds zero."""


class Comparison(Schema):
    """Two clusterings, resampled together."""

    first: Scores
    second: Scores
    differences: dict[str, Difference]
    """By path, such as `pairwise.f1`."""


class InternalScores(Schema):
    """A clustering against its similarity graph."""

    items: int
    clusters: int
    expected_density: float | None
    """The paper's form. Higher is better."""
    expected_density_stein: float | None
    connectivity: float
    """Handl's form, where the j-th neighbour costs 1/j. Lower is better."""
    connectivity_unit: float
    """The form that the paper prints, where each neighbour costs 1."""
    sampled: int
    """The items that connectivity was measured on."""
    undefined: dict[str, str] = {}
    groups: dict[str, "InternalScores"] | None = None
