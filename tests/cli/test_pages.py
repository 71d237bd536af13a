"""HTML files: what is read of them, and what is taken for their main text."""

import gzip
import json
import random

from harness import GROUPS, TEXTS, CommandTest, groups, labels

STORY = [
    "The harbour bridge opened again on Monday, after a repair that took the whole winter.",
    "Engineers replaced every cable of the eastern span and painted the towers a pale green.",
    "Cyclists now have a lane of their own, which a low wall keeps apart from the buses.",
]
PARAGRAPHS = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)
LINKS = "".join(f'<li><a href="/{n}">Another story about the town, number {n}</a>' for n in "1234")
ASIDE = "Something else altogether is said here, at a length that makes it look like real text."


class PageTest(CommandTest):
    def extract(self, *arguments, stdin=""):
        out, _ = self.klynge("extract", "--format", "json", *arguments, stdin=stdin)
        return [json.loads(line) for line in out.split("\n") if line]

    def text(self, page, *options):
        return self.extract(self.write("page.html", page), *options)[0]["text"]

    def blocks(self, page, *options):
        return self.text(page, *options).split("\n\n")


class Markup(PageTest):
    def test_blocks_part_words_and_inline_tags_do_not(self):
        page = ("<h2>Plum</h2><a>jam</a><table><tr><td>ripe<td>fruit</table>"
                '<p>pre<b>serve</b><br>jar<script>var hidden="<p>x"</script>')
        for choice in ("main", "full"):
            self.assertEqual(self.blocks(page, "--text", choice),
                             ["Plum", "jam", "ripe", "fruit", "preserve", "jar"])
        for n in range(4):
            self.write(f"in/{n}.html", page + f"<p>filler{n}" if n < 2 else f"<p>oak shelf {n}")
        found = labels(self.cluster("in", "--algorithm", "stc"))
        self.assertEqual({label for label in found if " " in label}, {"oak shelf"})

    def test_what_is_not_shown_is_not_read(self):
        for hidden in ('<script>a = "</div>no"</script>', "<style>p { no: no }</style>",
                       "<!-- no -->", "<span hidden>no</span>", "<template><p>no</p></template>",
                       '<div style="color: red; DISPLAY : None !important"><p>no</div>',
                       '<i style="visibility:hidden">no</i>', "<noscript>no</noscript>",
                       "<svg><title>no</title><text>no</text></svg>", "<select>no</select>"):
            with self.subTest(hidden):
                self.assertEqual(self.text(f"<div>one {hidden} two", "--text=full"), "one two")

    def test_broken_markup_loses_no_text(self):
        for page in ("<html><body>one</body></html><p>two", "one</div></p><p>two",
                     "<html><body><p>one</p>\0<p>two</p></body></html>",
                     "<body hidden><p>one<p>two", "<p>one<embed hidden><p>two",
                     "<head><meta charset=utf-8><main>one</main><section>two",
                     "<div>" * 3000 + "one<p>two"):
            with self.subTest(page[:50]):
                self.assertEqual(self.blocks(page), ["one", "two"])

    def test_entities(self):
        page = "&aring;&#229;&#xE5; &lpar;&check;&rpar; &amp;lpar; &copy 1 &#147;a&#148; R&D &x; &"
        self.assertEqual(self.text(page), "ååå (✓) &lpar; © 1 “a” R&D &x; &")
        self.assertEqual(self.text("hy&shy;phen&nbsp;\n <b> gap</b>&#27;"), "hyphen gap")

    def test_preformatted_lines(self):
        self.assertEqual(self.text("<pre>a\n  b\n\n\nc</pre>d\ne"), "a\nb\n\nc\n\nd e")

    def test_title(self):
        page = "<title>\n Tea &amp;\n cake </title><svg><title>icon</title></svg><p>body"
        self.assertEqual(self.extract(self.write("a.html", page)),
                         [{"url": "a.html", "title": "Tea & cake", "text": "body"}])
        self.assertEqual(self.klynge("extract", "a.html")[0], "==> a.html <== Tea & cake\nbody\n\n")

    def test_random_markup_gives_sound_blocks(self):
        parts = ["<p>", "</p>", "<div>", "</div>", "<a href=x>", "</a>", "<br>", "<pre>", "</pre>",
                 "<nav>", "<main>", "<h1>", "<td>", " ", "\n", "&", "&nbsp;", "&shy;", "é", "<"]
        chance = random.Random(1)
        for n in range(300):
            self.write(f"in/{n}.html", "".join(chance.choices(parts + STORY, k=n % 60)))
        for main, full in zip(self.extract("in"), self.extract("in", "--text=full"), strict=True):
            blocks = full["text"].split("\n\n") if full["text"] else []
            self.assertTrue(all(block and block == block.strip() for block in blocks), full)
            rest = iter(blocks)
            self.assertTrue(not blocks or all(b in rest for b in main["text"].split("\n\n")), main)


class CharacterSets(PageTest):
    def test_latin_1_means_windows_1252_and_a_signature_outranks_the_tag(self):
        tag = '<meta charset="iso-8859-1"><p>'
        text = "crème brûlée “fresh”"
        self.assertEqual(self.text((tag + text).encode("cp1252")), text)
        self.assertEqual(self.text((tag + text).encode("utf-8-sig")), text)
        self.assertEqual(self.text((tag + text).encode("utf-16")), text)

    def test_a_word_is_found_however_it_was_encoded(self):
        for encoding in ("cp1252", "utf-8-sig"):
            self.write(f"in/{encoding}.html", '<meta charset="iso-8859-1">crème'.encode(encoding))
        self.klynge("index", "idx", "in")
        out, _ = self.klynge("search", "idx", "crème", "--format=json")
        self.assertEqual(json.loads(out)["total"], 2)

    def test_declared(self):
        for name, text in (("koi8-r", "ёжик"), ("Shift_JIS", "日本語"), ("iso-2022-jp", "日本語"),
                           ("gb2312", "太阳能"), ("iso-8859-9", "ışık")):
            with self.subTest(name):
                tag = f'<META http-equiv="Content-Type" CONTENT="text/html; Charset={name}">'
                self.assertEqual(self.text((tag + text).encode(name)), text)

    def test_an_option_outranks_the_tag(self):
        page = '<meta charset="latin1">ёжик'.encode("koi8-r")
        self.assertEqual(self.text(page, "--encoding", "koi8-r"), "ёжик")

    def test_a_bad_byte_costs_only_itself(self):
        self.assertEqual(self.text(b'<meta charset="utf-8">caf\xc3\xa9 \xff x'), "café \ufffd x")


class MainText(PageTest):
    def test_clutter_around_and_inside(self):
        for clutter in (f"<ul>{LINKS}</ul>", f"<nav>{ASIDE}</nav>", f"<footer>{ASIDE}</footer>",
                        f'<div id="cookieBar">{ASIDE}</div>', f'<div role="dialog">{ASIDE}</div>',
                        f'<ol class="comments">{f"<li class=comment>{ASIDE}" * 9}</ol>'):
            with self.subTest(clutter[:30]):
                page = f"{clutter}<div>{PARAGRAPHS}{clutter}</div>{clutter}"
                self.assertEqual(self.blocks(page), STORY)
                self.assertGreater(len(self.blocks(page, "--text=full")), len(STORY))

    def test_names_that_mislead(self):
        widgets = "".join(f'<div class="widget"><p>{paragraph}</div>' for paragraph in STORY)
        for page in (f'<div class="sidebar-left">{PARAGRAPHS}</div>', f"<form>{PARAGRAPHS}</form>",
                     f'<p>{STORY[0]}<div class="tag-cookies"><p>{STORY[1]}</div><p>{STORY[2]}',
                     f'<p>{STORY[0]}<p>{STORY[1]}<section id="shared-memory"><p>{STORY[2]}',
                     widgets):
            with self.subTest(page[:30]):
                self.assertEqual(self.blocks(page), STORY)

    def test_a_headline_apart_is_kept_and_a_heading_of_nothing_is_not(self):
        page = f"<h1>Bridge</h1><ul>{LINKS}</ul><div>{PARAGRAPHS * 3}<h2>More</h2></div>"
        self.assertEqual(self.blocks(page), ["Bridge", *STORY * 3])

    def test_a_table_of_contents_is_its_links(self):
        page = f"<nav>Home</nav><main><ul>{LINKS}</ul></main><footer>{ASIDE * 5}</footer>"
        self.assertEqual([block[-1] for block in self.blocks(page)], list("1234"))

    def test_paragraph_filter(self):
        def paragraph(known, unknown):
            return " ".join((["The", "geese", "went", "swimming"] * 20)[:known] + ["xqz"] * unknown)

        kept = [paragraph(40, 0), paragraph(24, 16)]
        page = "<p>".join([paragraph(39, 0), kept[0], paragraph(23, 17), kept[1]])
        self.assertEqual(self.blocks(page, "--text", "paragraphs"), kept)


class Sources(PageTest):
    def test_a_folder_is_clustered_without_its_styles_and_scripts(self):
        for n, text in enumerate(TEXTS):
            self.write(f"site/{n}.html", f"<nav>Acme home page</nav><p>{text}")
        self.write("site/look.css", "p { color: red }")
        answer = self.cluster("site")
        self.assertEqual(groups(answer), GROUPS)
        self.assertEqual(answer["ids"], [f"site/{n}.html" for n in range(9)])

    def test_pages_are_known_by_their_start(self):
        page = "<!-- saved -->\n<!DOCTYPE html>\n<p>one"
        self.write("site/index.php?page=2", page)
        self.write("site/packed.HTM.gz", gzip.compress(b"<p>one"))
        self.assertEqual([page["text"] for page in self.extract("site")], ["one", "one"])
        self.assertEqual(self.records(stdin=page)[0]["text"], "one")
        self.assertEqual(self.extract(stdin="<p>one")[0]["text"], "one")

    def test_pages_that_fail_are_counted_and_keep_their_place(self):
        attributes = " ".join(f"a{n}" for n in range(200_000))
        bad = [self.write("binary.html", bytes(range(256))), "gone.html",
               self.write("cut.html.gz", gzip.compress(PARAGRAPHS.encode())[:-30]),
               self.write("wide.html", f"<p {attributes}>x"),
               self.write("deep.html", "<i>" * 100_000 + "</b>" * 100_000),
               self.write("huge.html.gz", gzip.compress(b"x" * (65 << 20), 1))]
        names = [self.write("z.html", "last"), *bad, self.write("a.html", "first")]
        out, errors = self.klynge("extract", "--format=json", *names)
        pages = [json.loads(line) for line in out.splitlines()]
        self.assertEqual([page["url"] for page in pages], names)
        self.assertEqual([page["text"] for page in pages], ["last", *[""] * len(bad), "first"])
        for name in bad:
            self.assertIn(f"skipped {name}: ", errors)
        self.assertIn("6 of 8 files skipped", errors)
        self.assert_refused("gone.html: cannot read", "extract", "gone.html")

    def test_input_of_several_batches_keeps_its_order(self):
        texts = [f"{n} " + "long line " * 400 for n in range(5000)]
        self.write("in/a.html", "first")
        self.write("in/b.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
        self.write("in/c.csv", "text\n" + "\n".join(texts))
        self.write("in/d.html", "last")
        starts = [page["text"].split()[0] for page in self.extract("in", "--threads=3")]
        self.assertEqual(starts, ["first", *list(map(str, range(5000))) * 2, "last"])
