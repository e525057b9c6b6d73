"""Files that hold one document: text, HTML, PDF and DOCX."""

import io
import re
import threading
import warnings
import zipfile
from collections import defaultdict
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
# Word stores a text box twice, and keeps text at the place that a tracked change moved it from.
_RUNS = ".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name() = 'Fallback'])]"
_PDFIUM = threading.Lock()  # The library is not thread-safe, even across documents.


def read_text(stream: BinaryIO) -> Iterator[Record]:
    """The text as it is, so that offsets point into the file."""
    most = 4 * MAX_CHARACTERS + 4
    if len(data := stream.read(most + 1)) > most:
        raise TooLargeError(f"The text has more than {MAX_CHARACTERS:,} characters.", "Split it.")
    yield Record(_text(data))


def _text(data: bytes) -> str:
    text = decode(data)
    top = text[:4096]
    if top.startswith(("%PDF-", "PK\x03\x04", "{\\rtf")) or len(_CONTROL.findall(top)) > 1 + len(top) / 20:
        raise InputError("This is not a text file.", "Give it the suffix of its format, or save it as UTF-8.")
    return text


def read_html(stream: BinaryIO) -> Iterator[Record]:
    """The page's article, without menus, footers and comments."""
    warnings.filterwarnings("ignore", "SOCKS support")  # The library can also download; we never do.
    import trafilatura

    options = trafilatura.settings.Extractor(output_format="python", comments=False, with_metadata=True)
    options.date_params |= {"extensive_search": False, "original_date": True}
    options.min_extracted_size = 1  # Or a short article is replaced by all the text of its page.
    page = _text(Capped(stream, MAX_MARKUP_BYTES).readall()).replace("\r", " ").replace("\n", " ")
    # Line ends in the source would pass for those of paragraphs. The added tag lets a fragment pass.
    article = trafilatura.bare_extraction(f"<html>{page}", options=options, prune_xpath="//nav")
    if article is None or isinstance(article, dict):
        raise InputError("The page holds no article.", "If scripts draw it, save it from a browser.")
    text = re.sub(r"\n(?![a-z])", "\n\n", article.text or "")  # Each line is a paragraph, or runs on.
    yield Record({"text": text, "title": article.title, "date": article.date})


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
    # U+FFFE stands for a hyphen that ended a line. It is kept in a name and in "co-founder".
    whole = re.sub(r"\ufffe(?=[A-Z])|(?<=\b[Cc]o)\ufffe", "-", "\n".join(pages).replace("\r\n", "\n"))
    yield Record(re.sub("[\0\ufffe]", "", whole))


def read_docx(stream: BinaryIO) -> Iterator[Record]:
    """The paragraphs of the body, those in tables included."""
    import docx

    package = io.BytesIO(data := stream.read())
    try:
        with zipfile.ZipFile(package) as archive:
            sizes = {part.filename: part.file_size for part in archive.infolist()}
        markup = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
        if markup > MAX_MARKUP_BYTES or sum(sizes.values()) > MAX_MARKUP_BYTES + 10 * len(data):
            raise TooLargeError(f"The file unpacks to over {MAX_MARKUP_BYTES:,} bytes.", "Split it.")
        body = docx.Document(package).element.body
    except TooLargeError:
        raise
    except Exception:  # A bad package surfaces as any of the errors of zipfile, zlib, lxml and docx.
        raise InputError(
            "The file is damaged, encrypted or not a DOCX.", "Save it again from Word."
        ) from None
    paragraphs: dict[object, list[str]] = defaultdict(list)
    for run in body.xpath(_RUNS):
        paragraphs[next(run.iterancestors("{*}p"), None)].append(run.text)
    yield Record("\n\n".join(filter(str.strip, map("".join, paragraphs.values()))))
