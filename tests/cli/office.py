"""Writes small workbooks, Word documents and PDFs, from their specifications."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEETS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
WORDS = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def archive(parts, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return out.getvalue()


def links(*pairs):
    return "<Relationships>" + "".join(
        f'<Relationship Id="r{i}" Type="{LINKS}/{kind}" Target="{part}"/>'
        for i, (kind, part) in enumerate(pairs)) + "</Relationships>"


def cell(value):
    """A value that starts with "<" is the XML of the cell."""
    if not isinstance(value, str):
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"
    inline = f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return value if value.startswith("<") else inline


def workbook_parts(sheets, strings="", styles="", settings="", hidden=()):
    """`sheets` has the rows of each by its name."""
    listed = "".join(
        f'<sheet name={quoteattr(name)} state="{"hidden" if name in hidden else "visible"}" '
        f'r:id="r{i}"/>' for i, name in enumerate(sheets))
    parts = {
        "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml":
            f'<workbook {SHEETS} xmlns:r="{LINKS}">{settings}<sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links(
            *(("worksheet", f"sheets/{i}.xml") for i in range(len(sheets))),
            ("sharedStrings", "/xl/strings.xml"), ("styles", "../xl/styles.xml")),
        "xl/strings.xml": f"<sst {SHEETS}>{strings}</sst>",
        "xl/styles.xml": f"<styleSheet {SHEETS}>{styles}</styleSheet>",
    }
    for i, rows in enumerate(sheets.values()):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/sheets/{i}.xml"] = \
            f"<worksheet {SHEETS}><sheetData>{data}</sheetData></worksheet>"
    return parts


def xlsx(rows, **more):
    return archive(workbook_parts(rows if isinstance(rows, dict) else {"Sheet": rows}, **more))


def paragraph(text):
    return f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def docx(body, notes="", prolog=""):
    return archive({
        "_rels/.rels": links(("officeDocument", "word/main.xml")),
        "word/main.xml": f"{prolog}<w:document {WORDS}><w:body>{body}</w:body></w:document>",
        "word/_rels/main.xml.rels": links(("footnotes", "notes.xml")),
        "word/notes.xml": f"<w:footnotes {WORDS}>{notes}</w:footnotes>",
    })


def pdf(*pages):
    """Each page is its lines of ASCII."""
    kids = " ".join(f"{3 + 2 * i} 0 R" for i in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        shown = "BT /F 11 Tf 14 TL 50 800 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(shown)}>>stream\n{shown}\nendstream",
        ]
    size = len(objects) + 1
    text, table = "%PDF-1.4\n", f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + table + trailer).encode()
