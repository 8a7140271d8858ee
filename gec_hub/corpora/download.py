"""Fetching an ungated corpus into the cache. Nothing is kept unless it arrives whole."""

import hashlib
import os
from pathlib import Path

from gec_hub.core import GecError, InputError
from gec_hub.corpora.archives import cache_folder, check_content, extract, is_archive
from gec_hub.corpora.corpus import Download
from gec_hub.formats.atomic import atomic_file, atomic_folder

_REMEDY = "download it yourself and pass its folder as --data-dir (data_dir= in Python)"


def folder_of(download: Download) -> Path:
    """Each archive has its own folder. Plain files from one remote folder share one."""
    key = download.url if is_archive(Path(download.name)) else download.url.removesuffix(download.name)
    return cache_folder() / "downloads" / hashlib.sha256(key.encode()).hexdigest()[:16]


def _receive(download: Download, path: Path) -> str:
    """Save the response, and return its SHA-256."""
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    from tqdm.auto import tqdm

    url, digest, size = download.url, hashlib.sha256(), 0
    try:
        with urlopen(Request(url, headers={"User-Agent": "gec-hub"}), timeout=60) as response:
            total = int(response.headers.get("Content-Length") or 0)
            bar = tqdm(desc=download.name, total=total or None, unit="B", unit_scale=True)
            with bar, path.open("wb") as file:
                while chunk := response.read(1 << 18):
                    file.write(chunk)
                    digest.update(chunk)
                    size += len(chunk)
                    bar.update(len(chunk))
    except (OSError, HTTPException) as error:
        raise GecError(f"could not download {url} ({error}); try again, or {_REMEDY}") from error
    if size < total or not size:
        raise InputError(f"the download was truncated after {size:,} bytes; try again", url)
    return digest.hexdigest()


def _verify(download: Download, digest: str) -> None:
    if download.sha256 not in (None, digest):
        message = f"its SHA-256 is {digest}, not {download.sha256}; ask its owner why, or {_REMEDY}"
        raise InputError(message, download.url)


def fetch(download: Download) -> None:
    """Put the download in its folder, unpacked if it is an archive."""
    from filelock import FileLock

    folder, url, archive = folder_of(download), download.url, is_archive(Path(download.name))
    target = folder if archive else folder / download.name
    with FileLock(f"{folder}.lock"):
        if target.exists():
            return
        if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
            raise GecError(f"{url} is not cached and HF_HUB_OFFLINE is set; unset it, or {_REMEDY}")
        with (atomic_folder if archive else atomic_file)(target) as partial:
            path = partial / download.name if archive else partial
            digest = _receive(download, path)
            check_content(path, url)
            if archive:
                extract(path, partial / "contents", url)
                path.unlink()
            _verify(download, digest)
