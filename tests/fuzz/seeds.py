"""The inputs that each fuzz target starts from. The targets' own comments give their layout."""

import gzip
import io
import json
import subprocess
import tempfile
import zipfile
import zlib
from pathlib import Path

from harness import KLYNGE, LINES, TEXTS, as_bytes, json_lines, table
from office import docx, paragraph, xlsx
from test_replies import DOCS, HITS, elastic, solr
from test_warc import BROTLI, PAGE, ZSTD, chunked, record, reply
from test_xml import documents, result

DATA = Path(__file__).parent.parent / "data"
DOCUMENTS = [{"id": n, "title": text, "url": f"http://example.org/{n}"}
             for n, text in enumerate(TEXTS[1:5])]
ROWS = [("id", "title", "text"), (1, "Tea", 'green, "loose"\ntea'), (2.0, "Crème", "=brûlée")]
PROSE = "The river runs past the old mill, and otters play in it when the day is done. " * 3
ARTICLE = f"""<!DOCTYPE html><html lang=en><head><meta charset="iso-8859-1"><title>A | B</title>
<meta http-equiv=content-type content="text/html; charset=utf-8"><style>p{{}}</style></head><body>
<nav class=menu><ul><li><a href=/>Home</a></ul></nav><main role=main><article id=post>
<h1>Otters</h1><p>{PROSE}<b>Cr&egrave;me</b>&#x1F994;&NotEqual;<br>
<table><tr><td>ripe<td>fruit</table><pre> x
y</pre><div hidden style="display:none">no</div><!-- c --><script>"</div>"</script></article></main>
<aside class=comments><form><textarea>x</textarea></form></aside><footer>&copy; us</footer>"""


def headed(line, content):
    return line.encode() + b"\n" + as_bytes(content)


def packed(content):
    return gzip.compress(as_bytes(content), mtime=0)


def made_by_klynge(arguments, stdin, *names):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([KLYNGE, *arguments], input=stdin.encode(), cwd=folder, check=True,
                       capture_output=True)
        return [Path(folder, name).read_bytes() for name in names]


def warc():
    bodies = {"gzip": packed(PAGE), "deflate": zlib.compress(PAGE.encode()), "br": BROTLI,
              "zstd": ZSTD}
    records = [record(reply(body, f"Content-Encoding: {name}\r\n"))
               for name, body in bodies.items()]
    records += [record(reply(chunked(packed(PAGE)),
                             "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n")),
                record(reply(b"cr\xe8me", content_type="text/plain; charset=latin1")),
                record("a\nb", "<http://a.org/>", "conversion", "1.1",
                       "Content-Type: text/plain\r\n"),
                record(PAGE, kind="resource", length=9) + record("GET /", kind="request")]
    return [*records, b"".join(records[:2]), b"".join(map(packed, records[-3:]))]


def html():
    return [headed("text/html" + " " * n, ARTICLE) for n in range(3)] + [
        headed("text/html; charset=\"koi8-r\"", PAGE), headed("text/", PAGE.encode("utf-16")),
        headed("text/", b'<?xml version="1.0" encoding="shift_jis"?><p>\x93\xfa\x96\x7b')]


def pages():
    return html() + warc()


def office():
    def parts(file):
        with zipfile.ZipFile(io.BytesIO(file)) as archive:
            return headed("parts", b"".join(headed(name, archive.read(name)) + b"\0"
                                            for name in archive.namelist()))

    strings = "<si><t>oak_x000A_elm</t></si><si><r><t>so</t></r><rPh><t>x</t></rPh></si>"
    styles = ('<numFmts><numFmt numFmtId="170" formatCode="[$-409]d\\-mmm h:mm;0.0%"/></numFmts>'
              '<cellXfs><xf numFmtId="10"/><xf numFmtId="170"/></cellXfs>')
    cells = ['<c s="1"><v>45351.75</v></c>', '<c r="B4" t="s"><v>1</v></c>',
             '<c t="b"><f>A1</f><v>0</v></c>']
    run = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>a</w:t></w:r><w:del><w:r><w:tab/></w:r></w:del>"
    files = [xlsx([*ROWS, cells], strings=strings, styles=styles,
                  settings='<workbookPr date1904="1"/>'),
             xlsx({"A": ROWS[:2], "B": ROWS[:2], "C": [["x"]]}, hidden=["C"]),
             docx(f"{paragraph('tea')}<w:p>{run}<w:r><w:br/></w:r></w:p>", paragraph("note"))]
    return [*map(parts, files), headed("a.docx", files[-1])]


def replies():
    return [headed("a.json", json.dumps(elastic(HITS[:2]))),
            headed("a", json.dumps(solr(DOCS[:2], highlighting={"d0": {"title": ["<em>a</em>"]}}))),
            headed("a.xml", result("<query>tea</query>" + documents(TEXTS[:2]) + (
                '<document><field key="k"><value value="&lt;b>v"/></field></document>')))]


def wrappers():
    columns = {"text": {"0": "green tea", "1": "black tea"}, "id": {"0": 1.0, "1": None}}
    group = {"doclist": {"docs": DOCS[:1]}}
    objects = [{"count": 2, "data": {"results": DOCUMENTS[:2]}}, columns,
               {"columns": ["id", {"name": "text"}], "data": [[1, "tea"]], "values": [[2, "oak"]]},
               {"responses": [elastic(HITS[:1]), {"error": "x", "status": 400}]},
               {"is_running": True, "response": {"timed_out": True, **elastic(HITS[:1])}},
               {"error": {"root_cause": [], "reason": "x", "msg": "y", "code": 400}},
               {"responseHeader": {"params": {"q": 'a:"b c" OR d'}},
                "grouped": {"a": {"groups": [group]}, "b": group}},
               {"result-set": {"docs": [*DOCS[:1], {"EOF": True}]}}]
    bulk = json_lines([{"index": {"_id": 7}}, DOCUMENTS[0]])
    return [headed("a.json", json.dumps(value)) for value in objects] + [headed("a.ndjson", bulk)]


def streamed():
    files = {"json": json.dumps(elastic(HITS[:2])), "jsonl": json_lines(DOCUMENTS),
             "csv": table(ROWS), "txt": LINES, "xml": result(documents(TEXTS[:2]))}
    widened = {name: " \0".join(text.rsplit(" ", 2)[:2]) + " " + text.rsplit(" ", 1)[1]
               for name, text in files.items()}
    return [headed(f"streamed.{name}", text)
            for name, text in [*files.items(), *widened.items(), ("csv.gz", packed(table(ROWS)))]]


def records():
    request = {"query": "tea", "documents": [{"text": ["a", "b"], "x": {"y": 1.5, "z": None}}, "c"],
               "parameters": {"ban": ["* a"], "synonyms": [["a", "b"]], "depth": 2}}
    return [headed("a.json", json.dumps(request)), headed("a", json.dumps(DOCUMENTS, indent=1)),
            headed("a.jsonl?fields=title", json_lines(DOCUMENTS)), headed("a.csv", table(ROWS)),
            headed("a.csv", "sep=;\r\nA title\r\n\r\n" + table(ROWS, delimiter=";")),
            headed("a.tsv?header=no", table(ROWS, delimiter="\t").encode("utf-16")),
            headed("a.txt?separator=|&encoding=cp1252",
                   table(ROWS, delimiter="|").encode("cp1252")),
            headed("a.txt", LINES), headed("a.txt?split=files", "\ufeff[1] a\rb"),
            headed("a.csv.gz", packed(table(ROWS))), *replies(), *wrappers(), *office(),
            *streamed()]


def query():
    return ["otters", 'row -"row 7" NOT 8', '(otter OR 电池) AND "STRASSE crème"', "“row 1” (-(a b))",
            "well-known o'clock 3.5", "row OR otter\n?ban=* sol?r *&ban=+ [a-p]an*&ban-exact=tea",
            "row\n?synonyms=tea,solar panel&stop-words=green&stemmer=none&language=tr"]


def model():
    lines = LINES + "tea: green leaves\ntea: green powder\ntea: black blend\ntea: black bags\n"
    options = (["--depth=2"], ["--algorithm=kmeans", "--synonyms=bread,loaf", "--query=tea"])
    return [made_by_klynge(["cluster", "-", "--save-model=m", *some], lines, "m")[0][:-8]
            for some in options] + [
        path.read_bytes()[:-8] for path in sorted(DATA.glob("*.model"))]


def index():
    def seed(stdin):
        commit, segment = made_by_klynge(["index", "i", "-"], stdin, "i/klynge.index",
                                         "i/000001.segment")
        return commit[:-8] + segment[:int.from_bytes(commit[40:48], "little")]

    texts = ["an old oak tree", "one felled tree", "Old  oak,  Straße; trees"]
    return [seed(json_lines({"id": n, "title": "Oak", "text": t} for n, t in enumerate(texts))),
            seed(f"<html><title>Oak</title><nav>menu</nav><p>Old oak <a href=x>tree</a>. {PROSE}"),
            seed(json_lines({"id": n, "text": "oak tree"} for n in range(130)))]


def server():
    filters = [{"exact": ["tea"], "glob": ["* 'solar' +?", '"a b" ?'], "regexp": ["^a"]}]
    parameters = {"queryHint": "tea", "preprocessing": {"wordDfThreshold": 1},
                  "dictionaries": {"labelFilters": filters, "wordFilters": filters}}
    titles = [{"title": text} for text in TEXTS[1:5]]
    request = json.dumps({"documents": DOCUMENTS, "parameters": {"algorithm": "stc", "depth": 2}})
    return [headed("/service/cluster?indent", json.dumps(
                {"algorithm": name, "language": "English", "parameters": parameters,
                 "documents": titles})) for name in ("STC", "Lingo", "Bisecting K-Means")] + [
        headed("/service/cluster?template=frontend-default", json.dumps({"documents": titles})),
        headed("/api/cluster?timings&documents=true&clusters=2", request),
        headed("/api/assign?assign-all", packed(request)),
        headed("/api/cluster?name=a.csv&header=yes&algorithm=shoc", table(ROWS)),
        headed("/api/search?top=3&no-cluster", '{"query": "row", "parameters": {"match": "any"}}'),
        headed("/api/search?query=otter&ranking=cosine&text=full&snippet-length=9", "")]


def write_seeds(target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(globals()[target]()):
        (folder / f"seed-{number}").write_bytes(as_bytes(seed))
