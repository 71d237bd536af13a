"""The speed of each reader and writer, and how it grows. Linear growth is 10x."""

import csv
import json
import shutil
import subprocess
import textwrap
import time
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import escape

from bench.data import NEWS, Data, without_truth
from bench.programs import Command, Failed, Klynge
from bench.table import duration, row, table, times, verdict

Rows = list[dict[str, str]]
Saver = Callable[[Path, Rows], None]

MOST_GROWTH = 12
WIDE_COLUMNS = 200
LEADS_ON_PAGE = 10
DIFFERENT_FILES = 50


def save_lines(path: Path, rows: Rows) -> None:
    path.write_text("".join(each["text"] + "\n" for each in rows))


def save_csv(path: Path, rows: Rows) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t" if path.suffix == ".tsv" else ",")
        writer.writeheader()
        writer.writerows(rows)


def save_wide_csv(path: Path, rows: Rows) -> None:
    numbers = {f"answer {i}": str(i % 7) for i in range(WIDE_COLUMNS)}
    save_csv(path, [each | numbers for each in rows])


def save_json_lines(path: Path, rows: Rows) -> None:
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))


def save_array(path: Path, rows: Rows) -> None:
    path.write_text(json.dumps(rows))


def save_reply(path: Path, rows: Rows) -> None:
    hits = [{"_index": "news", "_id": each["id"], "_score": 1.5, "_source": each} for each in rows]
    path.write_text(json.dumps({"hits": {"hits": hits}}))


def save_solr_reply(path: Path, rows: Rows) -> None:
    path.write_text(json.dumps({"response": {"numFound": len(rows), "docs": rows}}))


def save_xml(path: Path, rows: Rows) -> None:
    documents = "".join(
        f'<document id="{each["id"]}"><snippet>{escape(each["text"])}</snippet></document>\n'
        for each in rows
    )
    path.write_text(f"<searchresult>{documents}</searchresult>")


def save_xlsx(path: Path, rows: Rows) -> None:
    import xlsxwriter  # type: ignore[import]

    with xlsxwriter.Workbook(path, {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, list(rows[0]))
        for number, each in enumerate(rows, 1):
            sheet.write_row(number, 0, [number, each["text"]])


def save_docx(path: Path, rows: Rows) -> None:
    import docx  # type: ignore[import]

    document = docx.Document()
    last = document.add_paragraph()
    for each in rows:
        last.insert_paragraph_before(each["text"])
    document.save(path)


def save_pdf(path: Path, rows: Rows) -> None:
    from reportlab.pdfgen.canvas import Canvas  # type: ignore[import]

    canvas = Canvas(str(path))
    for first in range(0, len(rows), LEADS_ON_PAGE):
        page = canvas.beginText(40, 800)
        for each in rows[first:first + LEADS_ON_PAGE]:
            page.textLines(textwrap.wrap(each["text"], 90))
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


def as_page(rows: Rows) -> str:
    paragraphs = "".join(f"<p>{escape(each['text'])}</p>" for each in rows)
    return f"<!DOCTYPE html><title>News</title>{paragraphs}"


def save_page(path: Path, rows: Rows) -> None:
    path.write_text(as_page(rows))


def save_warc(path: Path, rows: Rows) -> None:
    with path.open("wb") as file:
        for each in rows:
            reply = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{as_page([each])}".encode()
            head = ("WARC/1.1\r\nWARC-Type: response\r\n"
                    f"WARC-Target-URI: http://news.example/{each['id']}\r\n"
                    f"Content-Length: {len(reply)}\r\n\r\n")
            file.write(head.encode() + reply + b"\r\n\r\n")


def save_utf16(path: Path, rows: Rows) -> None:
    save_csv(path, rows)
    path.write_bytes(path.read_bytes().decode().encode("utf-16"))


def in_folder(name: str, save: Saver) -> Saver:
    """A file for each row. Few are written and the others copied, since some savers are slow."""

    def save_all(folder: Path, rows: Rows) -> None:
        folder.mkdir()
        for i, each in enumerate(rows):
            if i < DIFFERENT_FILES:
                save(folder / f"{i}{name}", [each])
            else:
                shutil.copyfile(folder / f"{i % DIFFERENT_FILES}{name}", folder / f"{i}{name}")

    return save_all


def save_marked_up(path: Path, rows: Rows) -> None:
    def marked(text: str) -> str:
        return '<p class="lead">' + escape(text).replace(" the ", " <em>the</em> ") + "</p>"

    save_csv(path, [each | {"text": marked(each["text"])} for each in rows])


def save_long_texts(path: Path, rows: Rows) -> None:
    texts = (" ".join(each["text"] for each in rows[i::10]) for i in range(10))
    save_csv(path, [{"text": text} for text in texts])


# The file's name, how it is written, and the rows of the larger of the two.
Inputs = dict[str, tuple[str, Saver, int]]

READERS: Inputs = {
    "lines of text": ("a.txt", save_lines, 1_000_000),
    "CSV": ("a.csv", save_csv, 1_000_000),
    "TSV": ("a.tsv", save_csv, 200_000),
    "CSV in UTF-16": ("a.csv", save_utf16, 200_000),
    f"CSV, {WIDE_COLUMNS} columns more": ("a.csv", save_wide_csv, 50_000),
    "CSV with HTML in its cells": ("a.csv", save_marked_up, 200_000),
    "CSV, joined into ten cells": ("a.csv", save_long_texts, 200_000),
    "JSON Lines": ("a.jsonl", save_json_lines, 1_000_000),
    "JSON array": ("a.json", save_array, 1_000_000),
    "Elasticsearch's reply": ("a.json", save_reply, 100_000),
    "Solr's reply": ("a.json", save_solr_reply, 100_000),
    "Carrot2's XML": ("a.xml", save_xml, 200_000),
    "XLSX": ("a.xlsx", save_xlsx, 200_000),
    "DOCX": ("a.docx", save_docx, 50_000),
    "PDF": ("a.pdf", save_pdf, 5_000),
    "one web page": ("a.html", save_page, 100_000),
    "WARC": ("a.warc", save_warc, 100_000),
}

FOLDERS: Inputs = {
    kind: ("folder", in_folder(name, save), count)
    for kind, name, save, count in (
        ("text", ".txt", save_lines, 50_000),
        ("JSON", ".json", save_json_lines, 50_000),
        ("CSV", ".csv", save_csv, 20_000),
        ("web pages", ".html", save_page, 20_000),
        ("XLSX", ".xlsx", save_xlsx, 5_000),
        ("DOCX", ".docx", save_docx, 5_000),
        ("PDF", ".pdf", save_pdf, 200),
    )
}


def quiet_ms(command: Command) -> float:
    """The best of three, with the output thrown away."""

    def once() -> float:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode:
            raise Failed(done.stderr.partition("\n")[0])
        return 1000 * (time.perf_counter() - start)

    return min(once() for _ in range(3))


def growth_cells(small: float, large: float) -> list[str]:
    growth = verdict(times(large / small), large <= MOST_GROWTH * small)
    return [duration(small), duration(large), growth]


def news_rows(data: Data, count: int) -> Rows:
    """The news over and over, each time with another word, so that no two are copies."""
    texts = [" ".join(news.values()) for news in without_truth(data.documents(NEWS))]
    words = [text.split()[0] for text in texts]
    return [
        {"id": str(i), "text": f"{texts[i % len(texts)]} {words[i // len(texts)]}"}
        for i in range(count)
    ]


def reading_ms(klynge: Klynge, path: Path, save: Saver, rows: Rows) -> float:
    save(path, rows)
    ms = quiet_ms([klynge.path, "extract", "--format=json", path])
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    return ms


def print_reading(klynge: Klynge, data: Data, inputs: Inputs) -> None:
    rows = news_rows(data, max(count for _, _, count in inputs.values()))
    with table("format", "leads", "a tenth of them", "all", "growth"):
        for kind, (name, save, count) in inputs.items():
            with row(kind, f"{count:,}") as cells:
                path = data.scratch / name
                cells += growth_cells(*(reading_ms(klynge, path, save, rows[:size])
                                        for size in (count // 10, count)))


def readers(klynge: Klynge, data: Data) -> None:
    """The whole process of `extract` on news leads in one file, the best of three."""
    print_reading(klynge, data, READERS)


def files(klynge: Klynge, data: Data) -> None:
    """The whole process of `extract` on a folder with one news lead a file, the best of three."""
    print_reading(klynge, data, FOLDERS)


def writers(klynge: Klynge, data: Data) -> None:
    """The whole process of `assign` on news leads, the best of three."""
    rows = news_rows(data, 200_000)
    few, *sources = (data.write(f"leads-{n}", rows[:n]) for n in (2000, 20_000, 200_000))
    model = data.scratch / "leads.model"
    quiet_ms([klynge.path, "cluster", "--save-model", model, few])
    with table("format", "20,000 leads", "200,000", "growth"):
        for writer in ("text", "json", "csv", "html"):
            with row(writer) as cells:
                command: Command = [klynge.path, "assign", "--format", writer, model]
                cells += growth_cells(*(quiet_ms([*command, source]) for source in sources))
