"""Facts as files for spreadsheets and graph tools."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.sax.saxutils import escape

from relmap.formats.tables import protect
from relmap.schemas.maps import Fact

_ENDS = ("subject", "subject_type", "object", "object_type")
_COLUMNS = {
    **dict.fromkeys(("subject", "subject_type", "relation", "object", "object_type"), "string"),
    **dict.fromkeys(("type_id", "type_name", "modality"), "string"),
    **dict.fromkeys(("negated", "new"), "boolean"),
    **dict.fromkeys(("support", "mentions"), "int"),
    **dict.fromkeys(("first_date", "last_date", "id", "document_id", "sentence"), "string"),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_csv(facts: Iterable[Fact]) -> Iterator[str]:
    """A row a fact. It starts with the byte order mark by which Excel knows UTF-8."""
    yield "\ufeff" + ",".join(_COLUMNS) + "\r\n"
    for batch in _batches(facts):
        text = io.StringIO()
        csv.writer(text).writerows(
            [protect(cell.replace("\0", " ")) for cell in _cells(f).values()] for f in batch
        )
        yield text.getvalue()


def as_graphml(facts: Iterable[Fact]) -> Iterator[str]:
    """A node an entity and a directed edge a fact, with the `label` and `weight` that Gephi reads."""
    edge_keys = {name: kind for name, kind in _COLUMNS.items() if name not in (*_ENDS, "id")}
    keys = {
        "node": {"label": "string", "type": "string"},
        "edge": {"label": "string", "weight": "double"} | edge_keys,
    }
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for element, kinds in keys.items():
        for name, kind in kinds.items():
            yield f'<key id="{element}_{name}" for="{element}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    nodes: dict[tuple[str, str], str] = {}
    for batch in _batches(facts):
        lines = []
        for fact in batch:
            ends = [(entity.name, entity.type) for entity in (fact.subject, fact.object)]
            for name, kind in ends:
                if (name, kind) not in nodes:
                    nodes[name, kind] = f"n{len(nodes)}"
                    data = _data("node", {"label": name, "type": kind})
                    lines.append(f'<node id="{nodes[name, kind]}">{data}</node>\n')
            cells = _cells(fact) | {"label": fact.marked_relation, "weight": str(fact.support)}
            data = _data("edge", {name: cells[name] for name in keys["edge"]})
            lines.append(f'<edge source="{nodes[ends[0]]}" target="{nodes[ends[1]]}">{data}</edge>\n')
        yield _NOT_XML.sub(" ", "".join(lines))
    yield "</graph>\n</graphml>\n"


def _cells(fact: Fact) -> dict[str, str]:
    values = vars(fact) | {
        "subject": fact.subject.name,
        "subject_type": fact.subject.type,
        "object": fact.object.name,
        "object_type": fact.object.type,
        "negated": str(fact.negated).lower(),
        "new": str(fact.new).lower(),
        "document_id": fact.sentences[0].document_id,
        "sentence": fact.sentences[0].sentence.text,
    }
    return {name: str(values[name] or "") for name in _COLUMNS}


def _data(element: str, values: dict[str, str]) -> str:
    return "".join(
        f'<data key="{element}_{name}">{escape(text)}</data>' for name, text in values.items() if text
    )


def _batches(facts: Iterable[Fact]) -> Iterator[list[Fact]]:
    rest = iter(facts)
    return iter(lambda: list(islice(rest, 1000)), [])
