"""Fetching an ungated corpus into the cache. Nothing is kept or unpacked unless it arrives whole."""

import hashlib
import logging
import os
import time
from pathlib import Path
from urllib.parse import urlsplit

from gec_hub.core import GecError, InputError
from gec_hub.corpora.archives import check_content, extract, is_archive
from gec_hub.corpora.corpus import Download
from gec_hub.formats.atomic import atomic_file, atomic_folder
from gec_hub.formats.cache import cache_folder

logger = logging.getLogger(__name__)

PAUSES = (0.5, 2.0, 4.0)
"""The seconds before each further try."""

_REMEDY = "download it yourself and pass its folder as --data-dir (data_dir= in Python)"
_PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)


class _PassingFault(InputError):
    """Another try may succeed."""


def folder_of(download: Download) -> Path:
    """Each archive has its own folder. Plain files from one remote folder share one, of the same name."""
    archive, remote = is_archive(Path(download.name)), download.url.rsplit("/", 1)[0]
    key = hashlib.sha256((download.url if archive else remote).encode()).hexdigest()[:16]
    return cache_folder() / "downloads" / key / ("" if archive else Path(urlsplit(remote).path).name)


def _receive(download: Download, path: Path) -> bool:
    """Save the reply. Says whether it marked its own end, without which a cut reply looks whole."""
    from http.client import HTTPException
    from ssl import SSLError
    from urllib.error import HTTPError, URLError
    from urllib.request import Request, urlopen

    from tqdm.auto import tqdm

    url, size = download.url, 0
    try:
        with urlopen(Request(url, headers={"User-Agent": "gec-hub"}), timeout=60) as reply:
            total = reply.length
            bar = tqdm(desc=download.name, total=total, unit="B", unit_scale=True)
            with bar, path.open("wb") as file:
                while chunk := reply.read(1 << 18):
                    size += file.write(chunk)
                    bar.update(len(chunk))
    except (URLError, HTTPException, ConnectionError, TimeoutError, SSLError) as error:
        lasting = isinstance(error, HTTPError) and error.code not in _PASSING_STATUSES
        raise (InputError if lasting else _PassingFault)(
            f"could not be downloaded ({error}); try again, or {_REMEDY}", url
        ) from error
    if size < (total or 1):
        raise _PassingFault(f"the download was truncated after {size:,} bytes; try again", url)
    return total is not None or reply.chunked


def _try(download: Download, path: Path) -> None:
    """Save the file, and unpack an archive into `contents` beside it."""
    url, archive = download.url, is_archive(Path(download.name))
    ended = _receive(download, path)
    check_content(path, url)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if download.sha256 not in (None, digest):
        message = f"its SHA-256 is {digest}, not {download.sha256}, so it was truncated or has changed"
        raise (InputError if ended else _PassingFault)(f"{message}; try again, or {_REMEDY}", url)
    if not (ended or download.sha256 or archive):
        raise _PassingFault(f"the server gave no length, so the reply may be truncated; {_REMEDY}", url)
    if archive:
        try:
            extract(path, path.with_name("contents"), url)
        except InputError as error:
            raise error if ended else _PassingFault(error.message, url) from None
        path.unlink()


def _fetch_to(download: Download, path: Path) -> None:
    for pause in PAUSES:
        try:
            return _try(download, path)
        except _PassingFault:
            logger.info("%s did not arrive; trying again in %g s", download.name, pause)
            time.sleep(pause)
    _try(download, path)


def fetch(download: Download) -> None:
    """Put the download in its folder, unpacked if it is an archive."""
    from filelock import FileLock

    folder, archive = folder_of(download), is_archive(Path(download.name))
    target = folder if archive else folder / download.name
    with FileLock(f"{folder}.lock"):
        if target.exists():
            return
        if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
            raise GecError(f"{download.url} is not cached and HF_HUB_OFFLINE is set; unset it, or {_REMEDY}")
        with (atomic_folder if archive else atomic_file)(target) as partial:
            _fetch_to(download, partial / download.name if archive else partial)
