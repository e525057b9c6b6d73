import pytest

from relmap.errors import InputError
from relmap.formats.watch_lists import read_watch_list
from relmap.schemas.extraction import WatchedName

ENTRY = '{"name": "Quillon Læbs", "type": "ORG", "aliases": ["QL", "Quill"]}'


@pytest.mark.parametrize(
    "content",
    [
        "name,type,aliases\nQuillon Læbs,ORG,QL; Quill\n".encode(),
        "Type\tName\tAlias 1\tAlias 2\tNote\r\nORG\tQuillon Læbs\tQL\tQuill\tours\r\n".encode("utf-16"),
        "name;type;aliases\r\nQuillon Læbs;ORG;QL|Quill\r\n;;\r\n".encode("cp1252"),
        f"[{ENTRY}]".encode("utf-8-sig"),
        f"{ENTRY}\n\n".encode(),
    ],
)
def test_every_format_gives_the_same_list(tmp_path, content):
    (path := tmp_path / "list").write_bytes(content)
    assert read_watch_list(path) == [WatchedName(name="Quillon Læbs", type="ORG", aliases=["QL", "Quill"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Quillon,ORG", "no header"),
        ("name,type\nQuillon,ORG\nTarnwick,", "line 3: type"),
        (f'{ENTRY}\n{{"name"', "line 2: broken JSON"),
        ('["Quillon"]', "entry 1"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    (path := tmp_path / "list").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        read_watch_list(path)
