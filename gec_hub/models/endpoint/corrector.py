"""One request for each sentence, several at a time, and what is done with the replies."""

import logging
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

from tqdm import tqdm

from gec_hub.core import GecError, InputError
from gec_hub.corpora.likeness import resembles
from gec_hub.formats.cache import cache_folder
from gec_hub.formats.lines import StrPath
from gec_hub.metrics.outputs.unwrapping import unwrap
from gec_hub.models.endpoint.client import KEY_VARIABLE, Client, Reply, RequestFailed
from gec_hub.models.endpoint.store import ReplyStore, request_digest
from gec_hub.models.prompts import Examples, Prompt, make_prompt
from gec_hub.models.rewriting import LineRewriter

logger = logging.getLogger(__name__)

MAX_CONCURRENCY = 256
_FAILURES_IN_A_ROW = 10
_RESUMING = "The other replies are kept, so the same command resumes"

OnFailure = Literal["stop", "keep"]


def _fault(reply: Reply | RequestFailed) -> str | None:
    if isinstance(reply, RequestFailed):
        return str(reply)
    if reply.finish == "length":
        return "the reply was cut off; raise max_tokens"
    if reply.finish in ("content_filter", "error", "abort"):
        return f"the server ended the reply early ({reply.finish})"
    return None if reply.text.strip() else "the reply was empty"


class Endpoint(LineRewriter):
    reads_once = True
    """Each sentence is paid for, so a document is not read again after it is corrected."""

    def __init__(
        self,
        client: Client,
        store: ReplyStore,
        prompt: Prompt,
        body: Mapping[str, Any],
        language: str,
        concurrency: int,
        on_failure: OnFailure,
        verbatim: bool,
    ):
        super().__init__(language, verbatim)
        self.client, self.store, self.prompt, self.body = client, store, prompt, body
        self.concurrency, self.on_failure = concurrency, on_failure

    def _reply(self, line: str) -> Reply | RequestFailed:
        body = {**self.body, "messages": self.prompt.messages(line)}
        request = request_digest(self.client.address, body)
        if reply := self.store.get(request):
            return reply
        try:
            reply = self.client.complete(body)
        except RequestFailed as failure:
            return failure
        # A reply that was cut off would be again. Other faults may pass.
        if reply.finish == "length" or not _fault(reply):
            self.store.put(request, reply)
        return reply

    def _replies(self, lines: Sequence[str]) -> list[Reply | RequestFailed]:
        self.client.stopped.clear()
        pool, in_a_row = ThreadPoolExecutor(self.concurrency), 0
        try:
            futures = [pool.submit(self._reply, line) for line in lines]
            for future in tqdm(as_completed(futures), "Asking", len(lines), False, disable=None, delay=2):
                in_a_row = in_a_row + 1 if isinstance(reply := future.result(), RequestFailed) else 0
                if in_a_row == _FAILURES_IN_A_ROW:
                    raise GecError(f"{in_a_row} requests in a row failed: {reply}. {_RESUMING}")
            return [future.result() for future in futures]
        finally:
            # Replies that are on their way are paid for, so they are waited for and kept.
            self.client.stopped.set()
            pool.shutdown(cancel_futures=True)

    def _report(self, lines: Sequence[str], faults: Sequence[str | None]) -> None:
        if not (counts := Counter(filter(None, faults))):
            return
        first = next(line for line, fault in zip(lines, faults, strict=True) if fault)
        reasons = "; ".join(f"{count:,}: {reason}" for reason, count in counts.most_common(3))
        share = f"{counts.total():,} of {len(lines):,} sentences"
        message = f"{share} got no whole reply, the first being {first[:60]!r} ({reasons})"
        if self.on_failure == "stop":
            raise GecError(f"{message}. {_RESUMING}; on_failure=keep leaves such sentences as they are")
        logger.warning("%s. They are left as they were.", message)

    def rewrite_lines(self, lines: Sequence[str]) -> list[str]:
        replies = self._replies(lines)
        faults = list(map(_fault, replies))
        self._report(lines, faults)
        written, unrelated = list(lines), []
        for at, (line, reply, fault) in enumerate(zip(lines, replies, faults, strict=True)):
            if isinstance(reply, Reply) and not fault:
                text = reply.text if self.verbatim else unwrap(line, reply.text)
                if self.verbatim or resembles(line, text):
                    written[at] = text.strip()
                else:
                    unrelated.append(reply.text)
        if unrelated:
            message = "%d of %d sentences are left as they were: the reply was not a correction, as in %r."
            logger.warning(message, len(unrelated), len(lines), unrelated[0][:80])
        return written


def load(
    location: str,
    language: str = "en",
    prompt: str | None = None,
    examples: Examples = (),
    max_tokens: int = 1024,
    parameters: dict[str, Any] | None = None,
    key_variable: str = KEY_VARIABLE,
    concurrency: int = 4,
    retries: int = 5,
    timeout: float = 120,
    cache: StrPath | bool = True,
    on_failure: OnFailure = "stop",
    verbatim: bool = False,
) -> Endpoint:
    """`location` is the address, with `#NAME` after it unless the server has only one model.

    `parameters` are added to each request, and one that is None is left out of it.
    """
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise InputError(f"concurrency must be from 1 to {MAX_CONCURRENCY}, not {concurrency}")
    if retries < 0 or not timeout > 0 or max_tokens < 1:
        raise InputError("retries must be at least 0, and timeout and max_tokens above 0")
    address, _, model = location.partition("#")
    asked = make_prompt(language, prompt, examples)
    client = Client(address, os.environ.get(key_variable, ""), timeout, retries)
    body = {"model": unquote(model) or client.only_model(), "temperature": 0, "max_tokens": max_tokens}
    body = {name: value for name, value in (body | (parameters or {})).items() if value is not None}
    if isinstance(cache, bool):
        store = ReplyStore(cache_folder() / "replies.sqlite" if cache else None)
    else:
        store = ReplyStore(Path(cache).expanduser())
    return Endpoint(client, store, asked, body, language, concurrency, on_failure, verbatim)
