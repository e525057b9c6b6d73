import io
import json

import pytest

from relmap.formats import conllu
from relmap.formats.documents import read_file, read_records

ROWS = """\
1-2 Lee's _ _ _ _ _ _ _ _
1 Lee Lee PROPN NNP _ 3 nmod:poss _ {}
2 's 's PART POS _ 1 case _ _
3 firm firm NOUN NN _ 4 nsubj _ _
4 left leave VERB VBD _ 0 root _ _
4.1 left leave VERB VBD _ _ _ _ _
5 New New PROPN NNP _ 6 compound _ {}
6 York York PROPN NNP _ 4 obj _ SpaceAfter=No|{}
7 . . PUNCT . _ 4 punct _ _

""".replace(" ", "\t")
TAGGED = ROWS.format("ner=S-PERSON", "ner=B-GPE", "ner=E-GPE")


def read(content):
    return list(read_file(io.BytesIO(content.encode()), "a.conllu"))


@pytest.mark.parametrize(
    "tags",
    [
        ("ner=S-PERSON", "ner=B-GPE", "ner=E-GPE"),
        ("NE=B-PER", "NE=B-LOC", "NE=I-LOC"),
        ("name=U-PER", "name=B-LOC", "name=L-LOC"),
        ("_\tI-PER", "_\tI-LOC", "_\tI-LOC"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_tags_give_names(tags, newline):
    (document,) = read(f"# newdoc id = d1\n{ROWS.format(*tags)}".replace("\n", newline))
    names = conllu.align(conllu.parse(document.conllu), document.text)
    assert (document.id, document.text) == ("d1", "Lee's firm left New York.")
    assert [(document.text[n.start : n.end], n.type) for n in names] == [("Lee", "PER"), ("New York", "LOC")]


def test_the_text_follows_its_comment_and_recorded_spaces():
    first = "# text = Lee's  firm left New York .\n" + TAGGED
    second = TAGGED.replace("nsubj\t_\t_", "nsubj\t_\tSpacesAfter=\\s\\n")
    assert read(first + second)[0].text == "Lee's  firm left New York . Lee's firm \nleft New York."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("4\tnsubj", "3\tnsubj", "root"),
        ("4\tnsubj", "99\tnsubj", "root"),
        ("4\tnsubj", "_\tnsubj", "head"),
        ("3\tfirm\t", "3 firm ", "ten columns"),
        ("3\tfirm", "8\tfirm", "Word 3"),
    ],
)
def test_a_bad_row_costs_one_document(old, new, cause):
    failure, document = read(f"# newdoc\n{TAGGED.replace(old, new)}# newdoc id = b\n{TAGGED}")
    assert failure.line == (3 if cause == "root" else 5)
    assert (cause in failure.reason, document.id) == (True, "b")


def test_a_file_needs_tags_but_a_document_does_not():
    untagged = ROWS.format("_", "_", "_")
    assert "entity tag" in read(untagged)[0].reason
    assert [d.id for d in read(f"# newdoc id = a\n{untagged}# newdoc id = b\n{TAGGED}")] == ["a", "b"]


def test_an_analysis_travels_with_its_document_and_must_fit_it():
    (document,) = read(TAGGED)
    fields = json.loads(document.model_dump_json())
    same, other = read_records([fields, fields | {"id": 2, "text": "Lee's firm sued."}], "request")
    assert same == document
    assert "lacks the token 'left'" in other.reason
