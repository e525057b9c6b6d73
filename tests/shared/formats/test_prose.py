import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest

from relmap.formats import prose
from relmap.formats.documents import read_file


def read(data, name):
    (item,) = read_file(io.BytesIO(data), name)
    return item


def pdf(*pages, trailer=""):
    """A PDF with these lines on its pages. Readers rebuild the index that it lacks."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        content = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{value}\nendobj\n" for n, value in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize("paragraphs", [1, 12])
def test_a_page_gives_its_article_without_menus(paragraphs):
    body = "".join(
        f"<p><b>Acme</b> &amp; Sons bought\n<a href='/b'>Borg {n}</a>.</p>" for n in range(paragraphs)
    )
    page = f"""<!DOCTYPE html><html><head><title>A deal</title><script>track()</script>
        <meta property="article:published_time" content="2020-03-04T10:00:00Z"></head>
        <body><nav><ul><li><a href="/">Home</a></li></ul></nav><article>{body}</article>
        <footer>Copyright 2023</footer></body></html>"""
    document = read(page.encode(), "a.html")
    assert document.text.split("\n\n") == [f"Acme & Sons bought Borg {n}." for n in range(paragraphs)]
    assert (document.title, str(document.date)) == ("A deal", "2020-03-04")


def test_a_pdf_runs_on_over_hyphens_and_pages():
    document = read(pdf(["Acme has ac-", "quired Marsh-", "Tarn Steel from"], ["Borg."]), "a.pdf")
    assert " ".join(document.text.split()) == "Acme has acquired Marsh-Tarn Steel from Borg."


def test_pdfs_can_be_read_in_threads():
    with ThreadPoolExecutor(8) as threads:
        texts = list(threads.map(lambda n: read(pdf([f"Text {n}."]), "a.pdf").text, range(200)))
    assert texts == [f"Text {n}." for n in range(200)]


def test_unreadable_pdfs_name_the_cause():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
    assert "encrypted" in read(pdf(["Secret."], trailer=lock), "a.pdf").reason
    assert "OCR" in read(pdf([]), "a.pdf").reason
    assert "damaged" in read(pdf(["Cut."])[:40], "a.pdf").reason
    assert "not a text file" in read(pdf(["Misnamed."]), "a.txt").reason


def test_a_docx_gives_paragraphs_and_cells_with_its_changes_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("Acme ")
    for change, words in [("w:moveFrom", "sold "), ("w:ins", "bought ")]:
        run = paragraph.add_run(words).element
        run.addprevious(tracked := docx.oxml.OxmlElement(change))
        tracked.append(run)
    paragraph.add_run("Borg.").bold = True
    document.add_table(1, 2).cell(0, 1).text = "Lee left."
    document.add_paragraph("The end.")
    assert read(saved(document), "a.docx").text == "Acme bought Borg.\n\nLee left.\n\nThe end."


def test_a_cut_docx_is_reported():
    assert "damaged" in read(saved(docx.Document())[:2000], "a.docx").reason


@pytest.mark.parametrize("part", ["word/styles2.xml", "word/media/image.bin"])
def test_a_docx_that_unpacks_past_the_limit_is_refused(part, monkeypatch):
    monkeypatch.setattr(prose, "MAX_MARKUP_BYTES", 2**20)
    with zipfile.ZipFile(stream := io.BytesIO(saved(docx.Document())), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(part, bytes(2**22))
    assert "unpacks to over" in read(stream.getvalue(), "a.docx").reason
