"""`layoutgraph draw`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from layoutgraph.cli.shared import STDIN, make_extractor, read_stdin, with_options
from layoutgraph.errors import InputError, SetupError
from layoutgraph.options import Options

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


@with_options
def draw(
    options: Options,
    path: Annotated[Path, typer.Argument(metavar="INPUT", readable=False, help="A file, or - for standard input.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PICTURE", help="A .png, .jpg or .webp file.")],
    page: Annotated[int, typer.Option(min=1, metavar="N", help="The page to draw.")] = 1,
) -> None:
    """Draw a page with its nodes, links and field names."""
    from layoutgraph.output.files import write_atomically
    from layoutgraph.output.picture import LONGEST_SIDE, draw_page
    from layoutgraph.reading import load, page_images

    if output.suffix.lower() not in _FORMATS:
        raise SetupError(f"{output}: the picture's name must end in one of {', '.join(_FORMATS)}")
    if output.exists() and path.exists() and output.samefile(path):
        raise SetupError(f"{output}: the picture would replace its input")
    content = read_stdin(options.limits) if path == STDIN else path
    try:
        document = make_extractor(options).extract(content)
        if page > len(document.pages):
            raise SetupError(f"{path}: there is no page {page}; the last is {len(document.pages)}")
        images = page_images(load(content, options.limits), options, LONGEST_SIDE)
        image = next(islice(images, page - 1, None))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    with write_atomically(output) as file:
        draw_page(image, document, document.pages[page - 1]).save(file, _FORMATS[output.suffix.lower()], quality=90)
