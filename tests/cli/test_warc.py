"""WARC and WET files, sound and broken."""

import gzip
import json
import random
import zlib

from harness import GROUPS, TEXTS, CommandTest, as_bytes, groups

PAGE = "<title>Tea</title><p>green tea, green tea, green tea"
TEXT = "green tea, green tea, green tea"
# PAGE packed by Brotli and Zstandard; Python's own library has neither.
BROTLI = bytes.fromhex("1b3300f81d07760c3d5ecaf1d8b54f191c9d02a12a96b02e64126cd6d1016c40"
                       "4d43307d7ea3bf1b00")
ZSTD = bytes.fromhex("28b52ffd0458150100d03c7469746c653e5465613c2f3c703e677265656e2074"
                     "65612c200200802a632509ed53765c")


def record(block, url="http://example.org/", kind="response", version="1.0", more="", length=None):
    block = as_bytes(block)
    head = (f"WARC/{version}\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{more}"
            f"Content-Length: {len(block) if length is None else length}\r\n\r\n")
    return head.encode() + block + b"\r\n\r\n"


def reply(body, more="", status="200 OK", content_type="text/html"):
    head = f"HTTP/1.1 {status}\r\ncontent-type: {content_type}\r\n{more}\r\n"
    return head.encode() + as_bytes(body)


def chunked(body):
    pieces = [body[start:start + 11] for start in range(0, len(body), 11)] + [b""]
    return b"".join(b"%X;note\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


def numbered(count):
    return [record(reply(f"<p>page {n}"), f"http://example.org/{n}") for n in range(count)]


class Warc(CommandTest):
    def read(self, content, *options, name="crawl.warc"):
        """The pages and the notes."""
        out, errors = self.klynge("extract", "--format=json", self.write(name, content), *options)
        return [json.loads(line) for line in out.splitlines()], errors

    def texts(self, content, *options):
        pages, errors = self.read(content, *options)
        self.assertEqual(errors, "")
        return [page["text"] for page in pages]

    def test_only_pages_are_documents(self):
        others = [record("software: x", kind="warcinfo"), record("GET /", kind="request"),
                  record(reply(""), kind="revisit"), record(reply(PAGE, status="404 Not Found")),
                  record(reply(PAGE, status="301 Moved")), record("example.org. A", "dns:example"),
                  record(reply(b"\x89PNG", content_type="image/png")),
                  record(reply("Disallow", content_type="text/plain"), "http://a.org/robots.txt")]
        pages = [record(reply(PAGE), "<http://a.org/>"),
                 record(PAGE, "file:///b", "resource", "1.1", "Content-Type: text/html\r\n")]
        self.assertEqual(self.read(b"".join(others + pages + others)), (
            [{"url": url, "title": "Tea", "text": TEXT} for url in ("http://a.org/", "file:///b")],
            ""))

    def test_a_crawl_is_clustered_however_it_is_packed(self):
        records = [record(reply(text), f"http://example.org/{n}") for n, text in enumerate(TEXTS)]
        whole = b"".join(records)
        self.write("in/a.warc.gz", b"".join(map(gzip.compress, records)))
        for answer in (self.cluster("in"), self.cluster(stdin=whole),
                       self.cluster(self.write("b.warc.gz", gzip.compress(whole)))):
            self.assertEqual(groups(answer), GROUPS)
            self.assertEqual(answer["ids"][8], "http://example.org/8")

    def test_encoded_bodies(self):
        page = PAGE.encode()
        chunks = "Transfer-Encoding: chunked\r\n"
        for more, body in (
            (chunks, chunked(page)), (chunks, chunked(page)[:-12]), (chunks, page),
            ("Transfer-Encoding: gzip, chunked\r\n", chunked(gzip.compress(page))),
            (chunks + "Content-Encoding: gzip\r\n", chunked(gzip.compress(page))),
            ("Content-Encoding: gzip\r\n", page), ("Content-Encoding: identity\r\n", page),
            ("Content-Encoding: deflate\r\n", zlib.compress(page)),
            ("Content-Encoding: deflate\r\n", zlib.compress(page)[2:-4]),
            ("Content-Encoding: br\r\n", BROTLI), ("Content-Encoding: zstd\r\n", ZSTD),
        ):
            with self.subTest(more=more, body=body[:9]):
                self.assertEqual(self.texts(record(reply(body, more))), [TEXT])

    def test_the_servers_charset_outranks_the_tag(self):
        body = '<meta charset="latin1">ёжик'.encode("koi8-r")
        crawl = record(reply(body, content_type='text/html; charset="KOI8-R"'))
        self.assertEqual(self.texts(crawl), ["ёжик"])

    def test_plain_text_and_wet(self):
        lines = "one <b>\ntwo\n\nthree\n"
        wet = record(lines, kind="conversion", more="Content-Type: text/plain\r\n")
        self.assertEqual(self.texts(wet + record(reply(lines, content_type="text/plain"))),
                         ["one <b>\n\ntwo\n\nthree", "one <b>\ntwo\n\nthree"])

    def assert_second_is_skipped(self, content, cause):
        pages, errors = self.read(content)
        self.assertEqual([page["text"] for page in pages if page["text"]],
                         ["page 0", "page 1", "page 2"])
        self.assertRegex(errors, f"skipped crawl.warc(:2)?: .*{cause}")
        self.assertIn("1 of 4 records skipped", errors)

    def test_a_broken_record_costs_only_itself(self):
        first, *rest = numbered(3)
        gzipped = "Content-Encoding: gzip\r\n"
        for broken, cause in (
            (b"no record\r\n", "no WARC record"),
            (record(reply(PAGE), length="x"), "no valid Content-Length"),
            (record(reply(PAGE), length=60), "does not end where"),
            (record(reply(PAGE), length=130), "does not end where"),
            (record(reply(PAGE), length=9000), "cut short"),
            (record(reply(PAGE), length=1 << 40), "larger than 64 MiB"),
            (record(reply(b"\x1f\x8b\x08" + b"\xff" * 40, gzipped)), "gzip body is damaged"),
            (record(reply(gzip.compress(b"x" * (2 << 20)), gzipped)), "more than 1024 KiB"),
        ):
            with self.subTest(cause):
                self.assert_second_is_skipped(first + broken + b"".join(rest), cause)

    def test_a_broken_gzip_member_costs_only_itself(self):
        first, *rest = map(gzip.compress, numbered(3))
        member = gzip.compress(record(reply(PAGE)))
        for broken in (member[:40] + bytes(20) + member[60:], member[:-8] + bytes(8), member[:70]):
            self.assert_second_is_skipped(first + broken + b"".join(rest), "")

    def test_a_broken_first_member_costs_only_itself(self):
        first, *rest = map(gzip.compress, numbered(3))
        pages, _ = self.read(first[:-8] + bytes(8) + b"".join(rest))
        self.assertEqual([page["text"] for page in pages], ["page 1", "page 2"])

    def test_a_crawl_cut_anywhere_keeps_its_whole_records(self):
        for members in (numbered(3), list(map(gzip.compress, numbered(3)))):
            whole = b"".join(members)
            for end in range(len(whole) - len(members[2]) + 1, len(whole) - 12, 9):
                pages, errors = self.read(whole[:end])
                self.assertEqual([page["text"] for page in pages], ["page 0", "page 1"])
                self.assertIn("1 of 3 records skipped", errors)

    def test_random_damage_is_survived(self):
        chance = random.Random(2)
        for n in range(200):
            crawl = bytearray(b"".join(map(gzip.compress, numbered(6)) if n % 2 else numbered(6)))
            crawl[chance.randrange(2, len(crawl))] = chance.randrange(256)
            self.write(f"in/{n}.warc", bytes(crawl))
        out, _ = self.klynge("extract", "--format=json", "in")
        self.assertGreaterEqual(len(out.splitlines()), 200 * 5)

    def test_threads_keep_the_order(self):
        crawl = b"".join(numbered(3000))
        self.assertEqual(self.texts(crawl, "--threads=4"), [f"page {n}" for n in range(3000)])
