"""Two optional downloads: a larger text to train on, and published vectors."""

import os
import shutil
import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from utils.errors import CourseError
from utils.progress import progress_bar
from utils.vectors.atomic import check_writable, make_folder, replacing


class Download(NamedTuple):
    name: str
    url: str
    sha256: str


TEXT8 = Download(
    "text8.zip",
    "https://mattmahoney.net/dc/text8.zip",
    "a6640522afe85d1963ad56c05b0ede0a0c000dddc9671758a6cc09b7a38e5232",
)
GLOVE = Download(
    "glove.6B.zip",
    "https://huggingface.co/stanfordnlp/glove/resolve/main/glove.6B.zip",
    "6471382cdd837544bf3ac72497a38715e845897d265b2b424b4761832009c837",
)
GLOVE_DIMENSIONS = (50, 100, 200, 300)


def fetch_text8() -> Path:
    """The path of text8, 17 million words of Wikipedia, in a zip that `train` reads as it is."""
    return fetch(TEXT8)


def fetch_glove(dim: int = 100) -> Path:
    """The path of Stanford's 400,000 GloVe vectors, for `WordVectors.load`."""
    if dim not in GLOVE_DIMENSIONS:
        raise CourseError(f"glove.6B comes in {GLOVE_DIMENSIONS} dimensions, not in {dim}")
    path = cache_folder() / f"glove.6B.{dim}d.txt"
    if not path.exists():
        # pooch.Unzip would leave half a file behind after Ctrl-C, and use it the next time.
        with zipfile.ZipFile(fetch(GLOVE)) as archive, replacing(path) as file:
            shutil.copyfileobj(archive.open(path.name), file)
    return path


def cache_folder() -> Path:
    import pooch

    return Path(os.environ.get("COURSE_CACHE") or pooch.os_cache("momentum-to-glove")).expanduser()


def fetch(download: Download) -> Path:
    """The cached file, downloaded first unless it is there with the right checksum."""
    import pooch

    path = cache_folder() / download.name
    if path.is_file() and pooch.file_hash(str(path)) == download.sha256:
        return path
    make_folder(path.parent)
    check_writable(path)
    by_hand = f"get {download.url} another way and save it as {path}"
    if path.exists():
        by_hand += " (the file there now has the wrong checksum)"
    pooch.get_logger().setLevel("WARNING")
    bar = progress_bar(total=1, desc=download.name, unit="B", unit_scale=True)
    with bar, ExitStack() as responses:  # pooch leaves a refused one open
        hooks = {"response": lambda response, **_: responses.enter_context(response)}
        client = pooch.HTTPDownloader(progressbar=bar, timeout=30, chunk_size=1 << 16, hooks=hooks)
        try:
            pooch.retrieve(download.url, download.sha256, path.name, path.parent, downloader=client)
        except OSError as error:  # which the errors of requests are, too
            cause = error.strerror or type(error).__name__
            raise CourseError(f"the download failed ({cause}): try again, or {by_hand}") from None
        except ValueError:
            raise CourseError(f"the download has the wrong checksum: {by_hand}") from None
    return path
