"""Small files of each format, and a parser that misbehaves on request."""

import os
import time
import zipfile

from readalike.documents import Document

PROSE = "Tide pools shelter limpets, anemones and crabs while the sea is out."
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def archive(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as output:
        for name, content in parts.items():
            output.writestr(name, content)
    return path


def docx(path, body):
    content = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return archive(path, {"_rels/.rels": "<Relationships/>", "word/document.xml": content})


def epub(path, chapters, metadata="", extra=None):
    items = "".join(f'<item id="{name}" href="{name}.xhtml" media-type="text/html"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    package = f"<package><metadata>{metadata}</metadata><manifest>{items}</manifest><spine>{spine}</spine>"
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
        "book/content.opf": f"{package}</package>",
        **{f"book/{name}.xhtml": f"<head><title/></head><p>{text}</p>" for name, text in chapters.items()},
    }
    return archive(path, parts | (extra or {}))


def pdf(path, pages, headline="", title="untitled", **options):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path), **options)
    canvas.setTitle(title)
    canvas.setFontSize(20)
    canvas.drawString(40, 800, headline)
    for lines in pages:
        text = canvas.beginText(40, 770)
        text.setFont("Helvetica", 9)
        text.textLines(lines)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return path


def unruly_parser(path):
    if path.name == "hang":
        time.sleep(60)
    if path.name == "crash":
        os._exit(9)
    if path.name == "swell":
        ballast = b"x" * (150 << 20)
        time.sleep(60 + ballast[0])
    print("chatter that is not a reply")
    return [Document(path, "", "fine")]
