"""Times layoutgraph, RapidOCR and Tesseract on the same pages and cores. Run it on a quiet machine.

    python pipelines/speed.py SCANS DIGITAL [SECTION...]

SCANS is a folder of scanned documents, DIGITAL one of born-digital PDFs. It needs the `dev` extra.
"""

import argparse
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import psutil

from layoutgraph import Extractor, LayoutGraphError, PageWords
from layoutgraph.batch.inputs import find_inputs
from layoutgraph.options import Options
from layoutgraph.reading import Reader, load, page_images
from layoutgraph.reading.pdf import pdf_pages
from layoutgraph.reading.pdf_trust import survey
from layoutgraph.workers import available_cores

COMMAND = [sys.executable, "-m", "layoutgraph"]
OPTIONS = Options(threads=1)
CORES = available_cores()
A4_AT_200_DPI = 2339
API = """
import sys, pathlib, layoutgraph
for outcome in layoutgraph.Extractor().extract_many(sorted(pathlib.Path(sys.argv[1]).iterdir())):
    print(outcome.document.to_json())
"""


@dataclass(frozen=True)
class Bench:
    scans: list[Path]  # a JPEG a page, so that every engine gets the same pixels
    digital: list[Path]  # of one page, with no picture to read
    many: int
    scratch: Path

    def folder(self, files: Sequence[Path], count: int | None = None) -> Path:
        """A folder of `count` files, repeating them if need be."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for number, file in enumerate(islice(cycle(files), count or len(files))):
            shutil.copy(file, folder / f"{number:05}{file.suffix}")
        return folder

    def extract(self, folder: Path, *options: str) -> list[Any]:
        return [*COMMAND, "extract", folder, "-o", tempfile.mkdtemp(dir=self.scratch), *options]


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return median(times)


def command_seconds(command: Sequence[Any], repeats: int = 1) -> float:
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True), repeats)


def report(name: str, figure: float, unit: str) -> None:
    print(f"  {name:<58}{figure:>9.2f} {unit}", flush=True)


def watch(command: Sequence[Any]) -> tuple[float, list[float]]:
    """A command's time, and the megabytes of its largest process, five times a second."""
    start, sizes = time.perf_counter(), []
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.Error):
                sizes.append(max(p.memory_info().rss for p in [process, *process.children()]) / 1e6)
            with suppress(psutil.TimeoutExpired):
                if status := process.wait(0.2):
                    raise subprocess.CalledProcessError(status, command)
                return time.perf_counter() - start, sizes


@cache
def _rapidocr() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})


def read_with_rapidocr(page: Path) -> None:
    _rapidocr()(page)


def read_with_tesseract(page: Path) -> None:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    subprocess.run(["tesseract", page, "-", "tsv"], env=environment, capture_output=True, check=True)


def batch(bench: Bench) -> None:
    """Scanned pages, a single-threaded process a core, start-up included."""
    ours, sizes = watch(bench.extract(bench.folder(bench.scans)))
    report("layoutgraph, the whole flow", len(bench.scans) / ours, "pages/s")
    report("its largest process", max(sizes), "MB")
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as processes:
        peers = {"RapidOCR": seconds(lambda: list(processes.map(read_with_rapidocr, bench.scans)))}
    if shutil.which("tesseract"):
        with ThreadPoolExecutor(CORES) as threads:
            peers["Tesseract"] = seconds(lambda: list(threads.map(read_with_tesseract, bench.scans)))
    for name, theirs in peers.items():
        report(f"{name}, OCR alone", len(bench.scans) / theirs, "pages/s")
        report(f"our throughput over {name}'s", theirs / ours, "x")


def workers(bench: Bench) -> None:
    """Half of the scanned pages, with one worker and with two."""
    folder = bench.folder(bench.scans, max(2, len(bench.scans) // 2))
    one, two = (command_seconds(bench.extract(folder, "--workers", count)) for count in "12")
    report("two workers over one", one / two, "x")


def stages(bench: Bench) -> None:
    """Where a page's time goes: one thread, warm."""
    reader, extractor = Reader(OPTIONS), Extractor(threads=1)

    def by_stage(kind: str, files: list[Path]) -> list[PageWords]:
        loaded = [load(file, OPTIONS.limits) for file in files]
        extractor.extract_words([page.upright for page in reader.read(loaded[0])])
        pages: list[PageWords] = []
        reading = seconds(lambda: pages.extend(page.upright for file in loaded for page in reader.read(file)))
        report(f"{kind}: reading", 1000 * reading / len(pages), "ms a page")
        rest = seconds(lambda: [extractor.extract_words([page]) for page in pages])
        report(f"{kind}: graph, network and decoding", 1000 * rest / len(pages), "ms a page")
        return pages

    pages = by_stage("scan", bench.scans[:6]) + by_stage("born-digital", bench.digital)
    page = min(pages, key=lambda page: abs(len(page.words) - 400))
    taken = seconds(partial(extractor.extract_words, [page]), 9)
    report(f"graph, network and decoding for {len(page.words)} words", 1000 * taken, "ms")
    whole = seconds(lambda: [extractor.extract(file) for file in bench.digital])
    report("born-digital: the whole flow", len(bench.digital) / whole, "pages/s a core")


def start(bench: Bench) -> None:
    """A new process; the median of five."""
    report("layoutgraph --help", command_seconds([*COMMAND, "--help"], 5), "s")
    report("one born-digital invoice", command_seconds([*COMMAND, "extract", bench.digital[0]], 5), "s")


def memory(bench: Bench) -> None:
    """The largest process, in each quarter of a long batch of born-digital pages."""
    _, sizes = watch(bench.extract(bench.folder(bench.digital, 10 * bench.many)))
    for quarter in range(4):
        part = sizes[quarter * len(sizes) // 4 : (quarter + 1) * len(sizes) // 4 + 1]
        report(f"quarter {quarter + 1} of {10 * bench.many} pages", max(part), "MB")


@contextmanager
def served() -> Iterator[httpx.Client]:
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            with httpx.Client(base_url=server.stderr.readline().split()[-1], timeout=600, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def post_all(client: httpx.Client, folder: Path) -> None:
    def post(file: Path) -> None:
        client.post("/extract", files={"file": file.read_bytes()}).raise_for_status()

    with ThreadPoolExecutor(CORES + 1) as clients:
        list(clients.map(post, folder.iterdir()))


def surfaces(bench: Bench) -> None:
    """The API in a new process, and HTTP to a new server that is listening, against the command line."""
    jobs = {
        "one scan": bench.folder(bench.scans, 1),
        f"{bench.many} born-digital": bench.folder(bench.digital, bench.many),
    }
    for name, folder in jobs.items():
        report(f"{name}: command line", cli := command_seconds([*COMMAND, "extract", folder]), "s")
        report(f"{name}: API's time over that", command_seconds([sys.executable, "-c", API, folder]) / cli, "x")
        with served() as client:
            client.get("/health")
            report(f"{name}: HTTP's time over that", seconds(partial(post_all, client, folder)) / cli, "x")


SECTIONS = {section.__name__: section for section in (batch, workers, stages, start, memory, surfaces)}


def files_in(folder: Path) -> list[Path]:
    return [Path(item.label) for item in find_inputs([folder])[0]]


def scanned_pages(folder: Path, scratch: Path) -> Iterator[Path]:
    """The first page of each document."""
    for number, file in enumerate(files_in(folder)):
        page = next(page_images(load(file, OPTIONS.limits), OPTIONS, A4_AT_200_DPI))
        page.save(path := scratch / f"{number}.jpg", quality=90)
        yield path


def is_one_typed_page(file: Path) -> bool:
    with suppress(LayoutGraphError):
        pages = (survey(page, OPTIONS.limits) for page in pdf_pages(file.read_bytes(), OPTIONS))
        return [bool(words) and not places for words, places in islice(pages, 2)] == [True]
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path)
    parser.add_argument("digital", type=Path)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--pages", type=int, default=40, help="scanned pages in the batch, and born-digital ones")
    parser.add_argument("--many", type=int, default=100, help="pages for `surfaces`; `memory` takes ten times as many")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        scans = list(islice(scanned_pages(arguments.scans, Path(scratch)), arguments.pages))
        digital = list(islice(filter(is_one_typed_page, files_in(arguments.digital)), arguments.pages))
        if not (scans and digital):
            parser.error("it takes a scan, and a born-digital PDF of one page with no picture to read")
        print(f"{CORES} cores, {len(scans)} scanned pages, {len(digital)} born-digital")
        for name in arguments.sections or SECTIONS:
            print(f"{name}: {SECTIONS[name].__doc__}")
            SECTIONS[name](Bench(scans, digital, arguments.many, Path(scratch)))


if __name__ == "__main__":
    main()
