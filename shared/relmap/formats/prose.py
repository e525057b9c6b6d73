"""Files that hold one document: text, HTML, PDF and DOCX."""

import io
import re
import threading
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import BinaryIO

from relmap.errors import InputError, TooLargeError
from relmap.formats.records import Record
from relmap.formats.text import Capped, decode
from relmap.schemas.documents import MAX_CHARACTERS

MAX_MARKUP_BYTES = 64 * 2**20
"""Of a web page, or of the XML in a DOCX: parsing takes many times that in memory."""

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_PDFIUM = threading.Lock()  # The library is not thread-safe, even across documents.


def read_text(stream: BinaryIO) -> Iterator[Record]:
    """The text as it is, so that offsets point into the file."""
    most = 4 * MAX_CHARACTERS + 4
    if len(data := stream.read(most + 1)) > most:
        raise TooLargeError(f"The text has more than {MAX_CHARACTERS:,} characters.", "Split it.")
    text = decode(data)
    if text.startswith(("%PDF-", "PK\x03\x04", "{\\rtf")) or len(_CONTROL.findall(text[:4096])) * 20 > min(
        len(text), 4096
    ):
        raise InputError("This is not a text file.", "Give it the suffix of its format, or save it as text.")
    yield Record(text)


def read_html(stream: BinaryIO) -> Iterator[Record]:
    """The page's article, without menus, footers and comments."""
    import trafilatura

    page = decode(Capped(stream, MAX_MARKUP_BYTES).readall())
    article = trafilatura.bare_extraction(page, with_metadata=True, include_comments=False)
    if article is None or isinstance(article, dict):
        raise InputError("The page holds no article.", "If scripts draw it, save it from a browser.")
    yield Record({"text": (article.text or "").replace("\n", "\n\n"), "title": article.title})


def read_pdf(stream: BinaryIO) -> Iterator[Record]:
    """The text of every page."""
    import pypdfium2

    data, pages, length = stream.read(), [], 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text:
                    pages.append(text.get_text_range())
                if (length := length + len(pages[-1])) > MAX_CHARACTERS:
                    raise TooLargeError(f"The text has more than {MAX_CHARACTERS:,} characters.", "Split it.")
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("The PDF is encrypted.", "Save a copy without the password.") from None
        raise InputError("The file is damaged or is not a PDF.") from None
    if not any(page.strip() for page in pages):
        raise InputError("The PDF has no text, so it may be a scan.", "Run it through OCR first.")
    # U+FFFE stands where a word was hyphenated at the end of a line.
    yield Record("\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "").replace("\x00", ""))


def read_docx(stream: BinaryIO) -> Iterator[Record]:
    """The paragraphs of the body, those in tables included."""
    import docx

    package = io.BytesIO(stream.read())
    try:
        with zipfile.ZipFile(package) as archive:
            sizes = {part.filename: part.file_size for part in archive.infolist()}
        markup = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
        if markup > MAX_MARKUP_BYTES or sum(sizes.values()) > MAX_MARKUP_BYTES + 10 * package.tell():
            raise TooLargeError(f"The file unpacks to over {MAX_MARKUP_BYTES:,} bytes.", "Split it.")
        body = docx.Document(package).element.body
    except TooLargeError:
        raise
    except Exception:  # A bad package surfaces as any of the errors of zipfile, zlib, lxml and docx.
        raise InputError(
            "The file is damaged, encrypted or not a DOCX.", "Save it again from Word."
        ) from None
    paragraphs = ("".join(run.text for run in p.xpath(".//w:r")) for p in body.xpath(".//w:p"))
    yield Record("\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip()))
