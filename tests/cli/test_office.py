"""Reading XLSX, DOCX and PDF."""

import gzip
import os
import shutil
import unittest
import zipfile
import zlib
from unittest import mock
from xml.sax.saxutils import quoteattr

from harness import GROUPS, TEXTS, CommandTest, SearchTest, groups, table
from office import archive, docx, paragraph, pdf, workbook_parts, xlsx

ROWS = [["id", "text"], *enumerate(TEXTS)]


class Workbooks(CommandTest):
    def test_variants_give_the_rows_of_the_same_csv(self):
        expected = self.rows(self.write("a.csv", table(ROWS)))
        variants = {
            "plain": xlsx(ROWS),
            "not deflated": archive(workbook_parts({"Sheet": ROWS}), zipfile.ZIP_STORED),
            "gzipped": gzip.compress(xlsx(ROWS)),
            "title and totals": xlsx([["Customer feedback"], [], *ROWS, [], ["Total", 36]]),
            "margin": xlsx([[], *([None, *row] for row in ROWS)]),
            "ids as reals": xlsx([ROWS[0], *([float(i), text] for i, text in ROWS[1:])]),
            "other sheets": xlsx({"Cover": [["Made from the shop's records"]], "Data": ROWS,
                                  "Codes": [["code", "price"], [1, 2]], "Empty": []}),
        }
        for name, content in variants.items():
            with self.subTest(name):
                self.assertEqual(self.rows(self.write("A.XLSX", content)), expected)
                self.assertEqual(self.rows(self.write("misnamed.csv", content)), expected)
                self.assertEqual(self.rows(stdin=content), expected)

    def test_one_column_may_have_a_title(self):
        content = xlsx([["Customer feedback"], [], ["comment"], *([text] for text in TEXTS)])
        self.assertEqual(self.records(stdin=content), [{"comment": text} for text in TEXTS])

    def test_strings_of_every_kind(self):
        strings = ("<si><t>oak &amp; ash_x000A_elm_x005F_x000A_</t></si>"
                   "<si><r><rPr><b/></rPr><t>so</t></r><r><t>lar</t></r><rPh><t>x</t></rPh></si>")
        cells = {
            '<c t="s"><v>0</v></c>': "oak & ash\nelm_x000A_",
            '<c t="s"><v>1</v></c>': "solar",
            '<c t="inlineStr"><is><r><t>p</t></r><r><t>ine</t></r></is></c>': "pine",
            '<c t="str"><f>A1&amp;"s"</f><v>firs</v></c>': "firs",
            '<c t="b"><v>0</v></c>': "FALSE",
            '<c t="e"><v>#N/A</v></c>': "#N/A",
            "=1+1": "'=1+1",
        }
        content = xlsx([["text"], *([cell] for cell in cells)], strings=strings)
        self.assertEqual(self.records(stdin=content), [{"text": text} for text in cells.values()])

    def test_cells_are_placed_by_their_references(self):
        content = xlsx([["id", "size", "text"], [7, '<c r="C2" t="str"><v>oak</v></c>',
                                                 '<c r="AA2"><v>5</v></c>']])
        self.assertEqual(self.records(stdin=content),
                         [{"id": "7", "size": "", "text": "oak", "27": "5"}])

    def shown(self, stored, code, settings=""):
        number = code if isinstance(code, int) else 170
        styles = (f'<numFmts><numFmt numFmtId="170" formatCode={quoteattr(str(code))}/></numFmts>'
                  '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>'
                  f'<cellXfs><xf numFmtId="0"/><xf numFmtId="{number}"/></cellXfs>')
        rows = [["text", "value"], ["oak", f'<c s="1"><v>{stored}</v></c>']]
        return self.records(stdin=xlsx(rows, styles=styles, settings=settings))[0]["value"]

    def test_numbers_and_dates_mean_what_they_showed(self):
        for stored, code, shown in [
                ("0.10000000000000001", 0, "0.1"), ("1.2345E+10", 0, "12345000000"),
                ("-2.5", "0.00;[Red]-0.00", "-2.5"), ("150", "00000", "00150"),
                ("7", '0 "days"', "7"), ("0.125", 10, "12.5%"), ("45351", 14, "2024-02-29"),
                ("45351.75", "[$-409]d\\-mmm\\ h:mm AM/PM", "2024-02-29 18:00:00"),
                ("1", "mmm", "1900-01-01"), ("0.5", "mm:ss", "12:00:00"),
                ("1.5", "[h]:mm", "36:00:00"), ("1E+300", 14, "1e+300")]:
            with self.subTest(code):
                self.assertEqual(self.shown(stored, code), shown)
        self.assertEqual(self.shown("1", 14, '<workbookPr date1904="1"/>'), "1904-01-02")

    def test_sheets_of_one_kind_are_joined_and_others_reported(self):
        name = self.write("a.xlsx", xlsx({
            "May & June": [["Why?"], *([text] for text in TEXTS[:8])],
            "July": [["Why?"], [TEXTS[8]]],
            "Old": ROWS, "Sums": [["month", "count"], ["May", 8]]}, hidden=["Old"]))
        answer = self.cluster(name)
        self.assertEqual(groups(answer), GROUPS)
        self.assertEqual(answer["ids"][7:], ["a.xlsx[May & June]:9", "a.xlsx[July]:2"])
        self.assertEqual(self.records(name)[8]["worksheet"], "July")
        errors = self.klynge("cluster", name)[1]
        self.assertIn("skipped a.xlsx[Old]: the sheet is hidden", errors)
        self.assertIn("skipped a.xlsx[Sums]: its columns are not", errors)

    def test_formulas_without_results_are_reported(self):
        content = xlsx([*ROWS, [9, "<c><f>B2</f><v/></c>"]])
        self.assertIn("results are read as empty: 1", self.klynge("cluster", stdin=content)[1])

    def test_faults_are_named(self):
        parts = workbook_parts({"Sheet": ROWS})
        checksum = zlib.crc32(parts["xl/sheets/0.xml"].encode()).to_bytes(4, "little")
        faults = {
            "0.xml: this part is damaged": archive(parts).replace(checksum, b"oops"),
            "damaged or cut short": xlsx(ROWS)[:-30],
            "not in the format that its name says": table(ROWS),
            "has a password or an old format": b"\xD0\xCF\x11\xE0" + bytes(500),
            "neither XLSX nor DOCX": archive({"content.xml": "<a/>"}),
            "xl/styles.xml is missing":
                archive({k: v for k, v in parts.items() if "styles" not in k}),
            "xl/sheets/0.xml:1: invalid XML": archive({**parts, "xl/sheets/0.xml": "<a><b></a>"}),
            "a.xlsx:2: the file is damaged": xlsx([["text"], ['<c t="s"><v>0</v></c>']]),
            "more than 10000 columns": xlsx([['<c r="XFD1"><v>1</v></c>']]),
        }
        for message, content in faults.items():
            with self.subTest(message):
                self.assert_refused(message, "cluster", self.write("a.xlsx", content))

    def test_bombs_are_refused(self):
        bombs = {
            "unpacking": xlsx(ROWS, strings=" " * (130 << 20)),
            "one string": xlsx([["text"], *[['<c t="s"><v>0</v></c>']] * 9000],
                               strings=f"<si><t>{'a' * 30000}</t></si>"),
        }
        for name, content in bombs.items():
            with self.subTest(name):
                self.assert_refused("expands more than 200 times", "cluster", stdin=content)


class WordDocuments(SearchTest):
    def test_the_text_is_what_the_page_shows(self):
        body = (
            '<w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:vanish/></w:rPr></w:pPr>'
            "<w:r><w:t>pre</w:t></w:r><w:ins><w:r><w:t>serve</w:t><w:tab/></w:r></w:ins>"
            "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
            "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
            "<w:r><w:instrText>PAGE</w:instrText>"
            "<w:t>jam</w:t><w:noBreakHyphen/><w:t>jar</w:t></w:r>"
            f"</w:p><w:p/><w:tbl><w:tr><w:tc>{paragraph('ripe')}</w:tc></w:tr></w:tbl>"
            f"<AlternateContent><Choice>{paragraph('box')}</Choice>"
            f"<Fallback>{paragraph('box')}</Fallback></AlternateContent>")
        self.write("in/a.docx", docx(body, notes=paragraph("note")))
        self.assertEqual(self.records("in"),
                         [{"id": "in/a.docx", "text": "preserve\tjam-jar\n\nripe\n\nbox\n\nnote"}])

    def test_a_file_is_a_document_unless_it_is_split(self):
        names = [self.write(f"in/{i}.docx", docx(paragraph(t))) for i, t in enumerate(TEXTS)]
        self.assertEqual(groups(self.cluster(*names)), GROUPS)
        whole = self.write("a.docx", docx("".join(map(paragraph, TEXTS))))
        self.assertEqual(groups(self.cluster("--split", "lines", whole)), GROUPS)
        self.assertEqual(groups(self.cluster(whole)), GROUPS)
        self.assertIn("read as one document,", self.klynge("cluster", "--split=files", whole)[1])

    def test_a_folder_of_office_files_is_indexed(self):
        self.write("in/a.docx", docx(paragraph("solar oven")))
        self.write("in/b.xlsx", xlsx(ROWS))
        self.write("in/c.docx", docx(""))
        self.assertIn("skipped in/c.docx: the document has no text", self.index("in"))
        self.assertEqual(self.ids("solar"), ["0", "1", "2", "in/a.docx"])

    def test_entities_are_refused(self):
        content = docx("<w:t>&b;</w:t>",
                       prolog='<!DOCTYPE d [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>')
        self.assert_refused("declares entities", "cluster", stdin=content)


class Pdfs(CommandTest):
    @unittest.skipUnless(shutil.which("pdftotext"), "needs pdftotext")
    def test_a_pdf_is_a_document_unless_it_is_split(self):
        names = [self.write(f"in/-{i} $x.pdf", pdf([text])) for i, text in enumerate(TEXTS)]
        self.assertEqual(self.records("in"), [{"id": n, "text": t} for n, t in zip(names, TEXTS)])
        whole = pdf(f"{text}." for text in TEXTS)
        self.assertEqual(groups(self.cluster("--split", "lines", stdin=whole)), GROUPS)

    @unittest.skipUnless(shutil.which("pdftotext"), "needs pdftotext")
    def test_running_heads_are_kept_once(self):
        pages = (["Garden report", text, f"Page {i} of 9"] for i, text in enumerate(TEXTS, 1))
        lines = self.records(stdin=pdf(*pages))[0]["text"].splitlines()
        self.assertEqual([line for line in lines if line],
                         ["Garden report", TEXTS[0], "Page 1 of 9", *TEXTS[1:]])

    @unittest.skipUnless(shutil.which("pdftotext"), "needs pdftotext")
    def test_a_full_line_ends_no_paragraph(self):
        lines = ["The panel on the roof was put up in", "March and has worked ever since.",
                 "Nobody complains.", "The bread is another matter."]
        found = self.records(self.write("a.pdf", pdf(lines)))
        self.assertEqual([record["text"] for record in found], ["\n".join(lines[:3]), lines[3]])

    @unittest.skipUnless(shutil.which("pdftotext"), "needs pdftotext")
    def test_faults_are_named(self):
        self.assert_refused("a.pdf: the PDF has no text", "cluster", self.write("a.pdf", pdf([])))
        self.assert_refused("a.pdf: the PDF is damaged", "cluster", self.write("a.pdf", "%PDF-1.4"))

    def test_a_missing_converter_is_named(self):
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assert_refused("PDF needs the program pdftotext", "cluster", stdin=pdf(["oak"]))

    def test_endless_text_is_cut_off(self):
        os.chmod(self.folder / self.write("pdftotext", "#!/bin/sh\nexec yes oak\n"), 0o755)
        with mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}"):
            self.assert_refused("more than 64 MiB of text", "cluster", stdin=pdf(["oak"]))
