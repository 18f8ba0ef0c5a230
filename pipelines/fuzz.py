"""Extract from truncated and bit-flipped copies of small files, and count how each ends: python pipelines/fuzz.py

Every copy must end in a result or a one-line LayoutGraphError. Exits with 1 after any traceback, crash or hang.
The copies run in a child process, which is replaced if it dies or stalls. Needs the `dev` extra.
"""

import argparse
import multiprocessing
import random
import traceback
from collections import Counter
from io import BytesIO
from multiprocessing.connection import Connection

import pypdfium2
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import layoutgraph

SIZE = 150, 50
GOOD_ENDS = ("result", "clear error")


def small_pdf(*, compressed: bool = False, form: bool = False, picture: Image.Image | None = None) -> bytes:
    canvas = Canvas(out := BytesIO(), pagesize=SIZE, pageCompression=compressed, invariant=True)
    if picture:
        canvas.drawImage(ImageReader(picture), 0, 0, *SIZE)
    else:
        canvas.drawString(10, 30, "Invoice 4471")
        canvas.drawString(10, 12, "Total 19.50")
    if form:
        canvas.acroForm.textfield("EUR", name="currency", x=90, y=8, width=45, height=16)
    canvas.save()
    return out.getvalue()


def originals() -> dict[str, bytes]:
    with pypdfium2.PdfDocument(small_pdf()) as document:
        page = document[0].render(scale=1.5).to_pil().convert("L")

    def saved(image: Image.Image, kind: str, **options: object) -> bytes:
        image.save(out := BytesIO(), kind, **options)
        return out.getvalue()

    return {
        "plain.pdf": small_pdf(),
        "compressed.pdf": small_pdf(compressed=True),
        "form.pdf": small_pdf(form=True),
        "scan.pdf": small_pdf(picture=page),
        "fax.tif": saved(page.convert("1"), "TIFF", compression="group4"),
        "pages.tif": saved(page, "TIFF", compression="tiff_lzw", save_all=True, append_images=[page]),
        **{f"page.{kind.lower()}": saved(page, kind) for kind in ("PNG", "JPEG", "WEBP", "BMP")},
    }


def damaged(data: bytes, rng: random.Random) -> bytes:
    if rng.random() < 0.3:
        return data[: rng.randrange(len(data))]
    copy = bytearray(data)
    reach = rng.choice([min(200, len(data)), len(data)])  # half go for the header, where a bit counts most
    for _ in range(rng.choice([1, 3, 10, 30])):
        copy[rng.randrange(reach)] ^= 1 << rng.randrange(8)
    return bytes(copy)


def serve(connection: Connection) -> None:
    extractor = layoutgraph.Extractor(threads=1)
    while True:
        data = connection.recv()
        try:
            extractor.extract(data)
            connection.send(("result", ""))
        except layoutgraph.LayoutGraphError as error:
            connection.send(("clear error" if len(str(error).splitlines()) == 1 else "unclear error", str(error)))
        except Exception:
            connection.send(("traceback", traceback.format_exc()))


class Child:
    def __init__(self) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def run(self, data: bytes, seconds: float) -> tuple[str, str]:
        try:
            self.connection.send(data)
            return self.connection.recv() if self.connection.poll(seconds) else ("hang", "")
        except (EOFError, ConnectionError):
            return "crash", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60, help="a copy that takes longer has hung")
    args = parser.parse_args()
    files, child = list(originals().items()), Child()
    ends = Counter(dict.fromkeys((*GOOD_ENDS, "traceback", "crash", "hang"), 0))
    for number in range(args.count):
        name, data = files[number % len(files)]
        end, detail = child.run(damaged(data, random.Random(f"{args.seed} {number}")), args.seconds)
        ends[end] += 1
        if end not in GOOD_ENDS:
            print(f"copy {number}, of {name}: {end}\n{detail}", flush=True)
            child.process.kill()
            child = Child()
    print(", ".join(f"{end}: {count}" for end, count in ends.items()))
    raise SystemExit(sum(ends[end] for end in GOOD_ENDS) != args.count)


if __name__ == "__main__":
    main()
