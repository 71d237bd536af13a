"""Reading CSV and TSV as people and spreadsheets save them."""

import random

from harness import GROUPS, TEXTS, CommandTest, groups, labels, table

ROWS = [["id", "text"], *([str(i), text] for i, text in enumerate(TEXTS))]
ROWS[1][1] += ", says the café; it’s “très chère” à côté"
RECORDS = [dict(zip(ROWS[0], row)) for row in ROWS[1:]]


class Tables(CommandTest):
    def test_a_spreadsheet_export(self):
        rows = [["id", "text"], *([f"red fox {'abcdefghi'[i]}", t] for i, t in enumerate(TEXTS))]
        rows[1][1] += ', "cheap"\r\nat last'
        name = self.write("DATA.CSV", "\ufeff" + table(rows).removesuffix("\r\n"))
        answer = self.cluster(name)
        self.assertEqual(groups(answer), GROUPS)
        self.assertEqual(answer["ids"], [row[0] for row in rows[1:]])
        self.assertNotIn("red fox", labels(answer))
        self.assertEqual(self.records(name)[0]["text"], TEXTS[0] + ', "cheap"\nat last')

    def test_variants_give_the_same_records(self):
        variants = {
            "semicolons": table(ROWS, delimiter=";"),
            "bars": table(ROWS, delimiter="|"),
            "totals": table([*ROWS, ["Total", "1 204,50 €"], ["", ""]]),
            "ids as pandas writes them": table([ROWS[0], *([i + ".0", t] for i, t in ROWS[1:])]),
            "tabs": table(ROWS, delimiter="\t"),
            "carriage returns": table(ROWS, lineterminator="\r"),
            "empty rows": table([ROWS[0], ["", ""], *ROWS[1:], []]),
            "empty column": table([*row, ""] for row in ROWS),
            "title": table([["Customer feedback"], [], *ROWS]),
            "padded title": table([["Customer feedback", ""], *ROWS]),
            "separator line": "sep=;\n" + table(ROWS, delimiter=";"),
            "rule": table([ROWS[0], ["--", "----"], *ROWS[1:]], delimiter="|"),
            "utf-16": table(ROWS).encode("utf-16"),
            "windows-1252": table(ROWS).encode("cp1252"),
        }
        for name, content in variants.items():
            with self.subTest(name):
                self.assertEqual(self.records(self.write("a.csv", content)), RECORDS)
                self.assertEqual(self.records(stdin=content), RECORDS)

    def test_options_override_what_is_found(self):
        name = self.write("a.csv", table([["Текст", "Ёж"], ["да", "нет"]], delimiter="|")
                          .encode("koi8-r"))
        options = ["--separator", "|", "--encoding", "koi8-r", name]
        self.assertEqual(self.records(*options), [{"Текст": "да", "Ёж": "нет"}])
        self.assertEqual(self.records("--header", "no", *options)[0], {"1": "Текст", "2": "Ёж"})

    def test_a_table_without_a_header_loses_no_row(self):
        name = self.write("a.tsv", table(ROWS[1:], delimiter="\t"))
        self.assertEqual(groups(self.cluster(name)), GROUPS)
        self.assertIn("a.tsv:1: read as a document", self.klynge("cluster", name)[1])

    def test_a_doubtful_header_is_reported(self):
        name = self.write("a.csv", "\n".join(["Free form", *TEXTS]))
        self.assertIn("a.csv:1: read as the names of the columns", self.klynge("cluster", name)[1])

    def test_unknown_names_above_sentences_make_a_table_under_any_name(self):
        rows = [["Kunde", "Rückmeldung"], *(["Anna", text] for text in TEXTS)]
        self.assertEqual(self.records(stdin=table(rows)), [dict(zip(rows[0], r)) for r in rows[1:]])

    def test_one_column_needs_no_quotation_marks(self):
        texts = [row[1] for row in ROWS[1:]]
        self.assertEqual(self.records(self.write("a.csv", "\n".join(["text", *texts]))),
                         [{"text": text} for text in texts])

    def test_a_table_may_bear_the_name_of_a_workbook(self):
        self.assertEqual(self.records(self.write("a.xls", table(ROWS, delimiter="\t"))), RECORDS)
        self.assert_refused("HTML or XML under", "cluster", self.write("a.xls", "<table></table>"))

    def test_rows_that_describe_the_columns_are_no_documents(self):
        rows = [["2024-03-01", str(i), text] for i, text in enumerate(TEXTS)]
        described = [["Start", "Q1", "Q2"], ["Start date", "How many?", "Why?"], ["", "", "Open"]]
        name = self.write("a.csv", table(described + rows))
        self.assertEqual(groups(self.cluster(name)), GROUPS)
        self.assertIn("a.csv:3: passed over as a part of", self.klynge("cluster", name)[1])
        self.assertEqual(len(self.records("--header=yes", name)), len(rows) + 2)
        rows[0][1] = "n/a"
        self.assertEqual(groups(self.cluster(stdin=table(described[:1] + rows))), GROUPS)

    def test_numbered_names_are_a_header(self):
        self.assertEqual(self.records(self.write("a.csv", "col1,col2\n7,oak shelf\n")),
                         [{"col1": "7", "col2": "oak shelf"}])

    def test_quotation_marks_that_quote_nothing_are_text(self):
        self.assertEqual(self.records(self.write("a.csv", 'id,text\n1,a 5" nail\n')),
                         [{"id": "1", "text": 'a 5" nail'}])
        self.assertEqual(self.records(self.write("a.tsv", 'id\ttext\n1\t"so, he\n2\t"no" said')),
                         [{"id": "1", "text": '"so, he'}, {"id": "2", "text": '"no" said'}])

    def test_a_bad_row_is_an_error_that_names_its_line(self):
        faults = {
            'id,text\n1,"a\nb"\n2,c,d\n': "a.csv:4: expected 2 cells as on line 1, but found 3",
            "id,text\r\n1,a\r\n\r\n2\r\n": "a.csv:4: expected 2 cells as on line 1, but found 1",
            'id,text\n1,"a\n2,"b"\n': "a.csv:2: a quoted cell is not closed",
            'id,text\n1,a\n2,"b\n': "a.csv:3: a quoted cell is not closed",
        }
        for content, message in faults.items():
            with self.subTest(content):
                self.assert_refused(message, "cluster", self.write("a.csv", content))

    def test_only_a_last_row_without_text_is_one_of_totals(self):
        name = self.write("a.csv", table([*ROWS, ["Sum:", "36"]]))
        self.assertIn("a.csv:11: passed over as a row of totals", self.klynge("cluster", name)[1])
        for rows in ([["Total", "oil firm"]], [["9", "Total"]], [["Total", "3"], ["9", "oak"]]):
            kept = self.records(self.write("a.csv", table(ROWS + rows)))
            self.assertEqual(len(kept), len(RECORDS) + len(rows))

    def test_ids_with_a_true_fraction_stay_as_they_are(self):
        name = self.write("a.csv", "id,text\n1.0,oak\n1.1,ash\n")
        self.assertEqual(self.cluster(name)["ids"], ["1.0", "1.1"])

    def test_the_output_has_the_columns_of_the_input(self):
        name = self.write("a.csv", ",comment,comment\n0,oak,ash\n")
        self.assertEqual(list(self.records(name)[0].items()),
                         [("1", "0"), ("comment", "oak"), ("comment (3)", "ash")])


class LargeTables(CommandTest):
    """These span many blocks."""

    def test_rows_are_found_whatever_their_cells_hold(self):
        chance = random.Random(1)
        parts = ['"', '""', ",", "\t", "\n", "\n\n", ',"', '"\n', " ", "oak", "é"]
        rows = [[str(i), "a" + "".join(chance.choices(parts, k=chance.randrange(40))) + "z"]
                for i in range(20000)]
        rows[9000][1] = "one long cell\n" * 5000 + "z"
        for name, separator in (("a.csv", ","), ("a.tsv", "\t")):
            self.write(name, table([["id", "text"], *rows, ["Total", "7"]], delimiter=separator))
            found = self.records("--threads", "3", "--algorithm", "stc", name)
            self.assertEqual([list(record.values()) for record in found], rows)

    def test_a_late_fault_names_its_line(self):
        start = "id,text\r\n" + '1,"oak\r\nshelf"\r\n' * 90000
        self.assert_refused("a.csv:180002: expected 2", "cluster", self.write("a.csv", start + "2"))
        self.assert_refused("a.csv:180002: a quoted cell is not closed", "cluster",
                            self.write("a.csv", start + '2,"a\r\n' + "3,b\r\n" * 90000))

    def test_a_late_quotation_mark_in_tsv_loses_no_row(self):
        rows = "1\toak shelf\n" * 100000
        answer = self.cluster(self.write("a.tsv", f'id\ttext\n{rows}2\t"so\n{rows}'))
        self.assertEqual(len(answer["ids"]), 200001)
