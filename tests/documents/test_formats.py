import csv
import json

import pytest

from documents import makers
from documents.makers import PROSE
from readalike.documents import Document, Unread, body, read_paths
from readalike.documents.formats import read_file
from readalike.documents.pdf import is_garbled


def only(path):
    (found,) = read_file(path)
    return found


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def test_every_sample_yields_its_phrase_or_its_reason(shared):
    folder = (shared / "files").resolve()
    reading = read_paths([folder])
    reasons = {unread.source.name: unread.reason for unread in reading.unread}
    assert "password" in reasons.pop("pdf-password.pdf")
    assert "scan" in reasons.pop("pdf-scanned.pdf")
    assert set(reasons) == {"index.tsv"}
    for row in csv.DictReader((folder / "index.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        texts = [" ".join(d.full_text.split()) for d in reading.documents if d.source.name == row["file"]]
        refused = row["file"] in ("pdf-password.pdf", "pdf-scanned.pdf")
        assert any(row["phrase"] in text for text in texts) != refused, row["file"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac-roman"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(tmp_path, encoding, end):
    lines = ["Les forêts tempérées abritent des espèces très variées.", "Elles changent à l’automne."]
    assert only(write(tmp_path / "a.TXT", end.join(lines), encoding)).text == "\n".join(lines)


def test_markdown_gives_its_title_and_prose_without_markup_or_code(tmp_path):
    source = (
        "---\ntitle: 'Rock pools'\nlayout: post\n---\nSee **limpets** [here](http://a.org/b).\n```\nx=1\n```"
    )
    found = only(write(tmp_path / "a.md", source))
    assert (found.title, found.text) == ("Rock pools", "See limpets here.")


def test_html_gives_its_article_and_own_address(tmp_path):
    head = '<title>Pools</title><link rel="canonical" href="https://example.org/pools"><script>x()</script>'
    page = f"{head}<nav>Home</nav><div>Log in</div><article><p>{PROSE}<p>H<sub>2</sub>O</article><footer>Us"
    found = only(write(tmp_path / "a.html", page))
    assert (found.title, found.text, found.link) == ("Pools", f"{PROSE}\nH2O", "https://example.org/pools")


@pytest.mark.parametrize(
    "page",
    [f'<div hidden style="display: none"><p hidden>Cookies</div>{PROSE}', f"<div hidden>{PROSE}</div>"],
)
def test_hidden_html_is_left_out_unless_it_is_the_page(tmp_path, page):
    assert only(write(tmp_path / "a.html", page)).text == PROSE


def test_indentation_does_not_crowd_out_the_text(tmp_path):
    assert only(write(tmp_path / "a.html", f"<p>{PROSE}{' ' * 2000}" * 100)).text.count(PROSE) == 100


def test_rtf_gives_accents_and_skips_pictures(tmp_path):
    source = r"{\rtf1\ansi{\info{\title Menu}}Caf\'e9 open{\pict " + "ab" * 5000 + r"}\par}"
    found = only(write(tmp_path / "a.rtf", source))
    assert (found.title, found.text) == ("Menu", "Café open")


def test_docx_joins_runs_and_leaves_out_deleted_text(tmp_path):
    title = '<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Pools</w:t></w:r></w:p>'
    runs = "<w:r><w:t>lim</w:t></w:r>\n<w:del><w:t>secret</w:t></w:del><w:r><w:t>pets</w:t></w:r>"
    found = only(makers.docx(tmp_path / "a.docx", f"{title}<w:p>{runs}</w:p>"))
    assert (found.title, found.text) == ("Pools", "Pools\nlimpets")


def test_odt_is_read_unless_it_is_encrypted(tmp_path):
    text = "<p>one<s/>two <span>three</span> four<annotation><p>remark</p></annotation></p>"
    parts = {"content.xml": f'<doc xmlns="urn:opendocument"><body>{text}</body></doc>'}
    assert only(makers.archive(tmp_path / "a.odt", parts)).text == "one two three four"
    parts["META-INF/manifest.xml"] = "<manifest><encryption-data/></manifest>"
    assert "password" in only(makers.archive(tmp_path / "b.odt", parts)).reason


def test_epub_leaves_out_its_apparatus(tmp_path):
    imprint = "Copyright © 1999. All rights reserved. ISBN 0-00-000000-0. Printed in Leeds. Kind words."
    chapters = {"toc": "Contents", "part0": imprint, "part1": PROSE}
    metadata = "<title>Pools</title><identifier>urn:isbn:9780000000002</identifier>"
    found = only(makers.epub(tmp_path / "a.epub", chapters, metadata))
    assert (found.title, found.text, found.published) == ("Pools", PROSE, True)


@pytest.mark.parametrize(("target", "kind"), [("book/one.xhtml", Unread), ("book/font.otf", Document)])
def test_epub_with_drm_is_reported_but_scrambled_fonts_are_no_drm(tmp_path, target, kind):
    lock = {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{target}"/></encryption>'}
    assert isinstance(only(makers.epub(tmp_path / "a.epub", {"one": PROSE}, extra=lock)), kind)


def test_a_long_pdf_is_sampled_from_end_to_end_without_its_references(tmp_path):
    pages = [[f"page{number} {PROSE}"] * 50 for number in range(32)]
    pages[0][0] = "https://doi.org/10.1234/pools.7"
    pages[16] = [f"Walrus, A. and Carpenter, B. ({1990 + n % 30}). Oysters, pp. {n}." for n in range(50)]
    found = only(makers.pdf(tmp_path / "a.pdf", pages, "Life in Rock Pools"))
    assert (found.title, found.doi, found.published) == ("Life in Rock Pools", "10.1234/pools.7", True)
    assert "page0 " in found.text and "page24 " in found.text and "page1 " not in found.text
    assert "Walrus" not in found.text and len(found.text) <= body.MAX_CHARACTERS


def test_a_pdf_is_read_if_it_opens_without_a_password(tmp_path):
    from reportlab.lib.pdfencrypt import StandardEncryption

    restricted = makers.pdf(tmp_path / "a.pdf", [[PROSE]], encrypt=StandardEncryption("", "owner", canCopy=0))
    assert only(restricted).text == PROSE
    assert "password" in only(makers.pdf(tmp_path / "b.pdf", [[PROSE]], encrypt="secret")).reason


def test_a_pdf_whose_fonts_hide_their_letters_is_reported(tmp_path):
    jumble = ["c7[*]uli]?^G`ecitPj!r qsjWdW]?^ W O Q S nRr@t moZ3ab"] * 40
    assert "fonts" in only(makers.pdf(tmp_path / "a.pdf", [jumble])).reason


@pytest.mark.parametrize(
    "line",
    [PROSE, "Rent 2024-01-31 1,250.00 (3.5%)", "潮が引くと、岩場に水が残る。", "let x = f(a) for all a"],
)
def test_prose_figures_and_other_scripts_are_not_garbled(line):
    assert not is_garbled(f"{line}\n" * 100)


def test_a_stated_title_that_lost_its_line_break_is_mended(tmp_path):
    path = makers.pdf(tmp_path / "a.pdf", [[PROSE] * 5], "Life in Rock Pools", title="Life inRock Pools")
    assert only(path).title == "Life in Rock Pools"


def test_a_pdf_whose_pages_are_lost_is_reported_as_damaged(tmp_path):
    path = makers.pdf(tmp_path / "a.pdf", [[PROSE]])
    path.write_bytes(path.read_bytes().replace(b"/Kids [ 3", b"/Kids [ 0"))
    assert "damaged or is not a PDF" in only(path).reason


def test_a_title_in_small_capitals_is_found(tmp_path):
    page = ["ON TILINGS OF", "ROCK POOLS", "A. CRAB", *[PROSE] * 5]
    assert only(makers.pdf(tmp_path / "a.pdf", [page])).title == "ON TILINGS OF ROCK POOLS"


@pytest.mark.parametrize(
    ("fields", "published"),
    [
        ("title = {Draft genome of a limpet}, keywords = {private keys}", True),
        ("title = {Pools}, note = {submitted}, doi = {10.1234/a}", True),
        ("title = {DRAFT: Pools}", False),
        ("title = {Pools (draft)}", False),
        ("title = {Pools}, year = {in prep.}", False),
        ("title = {Pools}, keywords = {sea, private}, doi = {10.1234/a}", False),
    ],
)
def test_an_entry_marked_as_a_draft_or_private_is_not_published(tmp_path, fields, published):
    assert (
        only(write(tmp_path / "a.bib", f"@article{{a, journal = {{Shore}}, {fields}}}")).published
        == published
    )


@pytest.mark.parametrize("source", ["FN Web of Science\nVR 1.0\nPT J\nER", "PMID- 1\nTI  - Pools"])
def test_an_export_that_only_looks_like_ris_is_not_taken_for_one_document(tmp_path, source):
    assert "as RIS or BibTeX" in only(write(tmp_path / "export.txt", source)).reason


def test_bibtex_gives_accents_and_survives_a_bad_entry(tmp_path):
    source = r"""@string{j = "Shore Letters"}
@ARTICLE{a, TITLE = {Ma{\~n}ana at {G\"odel's} Caf\'{e}}, journal = j, abstract = {5% of \emph{crabs} hide}}
@article{a, title = {Same key}, doi = {https://doi.org/10.1234/a\_b}}
@article{broken, title = {Never closed
@unpublished{c, title = {Title only}, url = {https://example.org/c}}
"""
    first, second, third, bad = read_file(write(tmp_path / "a.bib", source))
    assert (first.title, first.text, first.published) == ("Mañana at Gödel's Café", "5% of crabs hide", True)
    assert (second.title, second.doi) == ("Same key", "10.1234/a_b") and second.entry != first.entry
    assert (third.title, third.published) == ("Title only", False)
    assert "line 4" in bad.reason


@pytest.mark.parametrize("name", ["a.ris", "savedrecs.txt"])
def test_ris_gives_its_entries_and_notices_a_cut(tmp_path, name):
    source = "TY  - JOUR\nT1  - Pools\nN2 \xa0– One\n two\nDO  - 10.1234/x\nER  -\n\nTY  - JOUR\nTI  - Cut"
    found, cut = read_file(write(tmp_path / name, source))
    assert (found.title, found.text, found.doi) == ("Pools", "One two", "10.1234/x")
    assert "ER" in cut.reason


def test_csl_json_drops_tags_and_private_addresses(tmp_path):
    item = {"id": 1, "title": "<i>Patella</i> if a < b", "URL": "https://docs.google.com/document/d/1"}
    found = only(write(tmp_path / "a.json", json.dumps([item])))
    assert (found.title, found.link, found.published) == ("Patella if a < b", "", False)


def test_goodreads_gives_shelves_but_no_reviews_or_notes(tmp_path):
    header = "Book Id,Title,Author,ISBN13,Bookshelves,My Review,Private Notes\n"
    found = only(write(tmp_path / "a.csv", header + '7,Pools,A. Crab,"=""""","to-read, nature",Bad,Mine\n'))
    assert found.full_text == "Pools\nby A. Crab\nnature"
    assert found.link == "https://www.goodreads.com/book/show/7"


@pytest.mark.parametrize(
    "source",
    [
        'Title,Abstract Note\nPools,"Crabs, limpets"\n',
        "TITLE;ABSTRACT NOTE\r\n\r\n;\r\nPools;Crabs, limpets\r\n",
        "My papers\n\n title \tabstract_note\nPools\tCrabs, limpets",
        'sep=;\n"Title";"Abstract Note";\n"Pools";"Crabs, limpets";\n',
    ],
)
def test_csv_reads_alike_however_it_was_saved(tmp_path, source):
    assert only(write(tmp_path / "a.csv", source)).full_text == "Pools\nCrabs, limpets"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Title,Abstract\nPools,Crabs, limpets\n", "line 2 has 3 cells"),
        ('Title,Abstract\nPools,"Crabs\nDunes,Grass\n', "line 2 is malformed"),
        ("Pools,Crabs\nDunes,text\n", "no column named title"),
    ],
)
def test_ambiguous_csv_names_its_cause(tmp_path, source, cause):
    assert cause in only(write(tmp_path / "a.csv", source)).reason
