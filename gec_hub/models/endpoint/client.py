"""Chat completions from one address, with retries. No message holds the key."""

import json
import math
import random
import threading
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from huggingface_hub.utils import httpx

from gec_hub.core import GecError, InputError

KEY_VARIABLE = "GEC_HUB_API_KEY"
MAX_WAIT = 600
"""The longest `Retry-After`, in seconds, that is waited for."""
_FIRST_WAIT = 1.0


class Reply(NamedTuple):
    text: str
    finish: str | None
    """The server's reason for stopping."""


class RequestFailed(GecError):
    """One request got no reply. Others may."""


def base_address(address: str) -> str:
    """The address above `chat/completions`. A bare host gets `/v1`."""
    try:
        parts = urlsplit(address)
        valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("an endpoint's address is like http://localhost:8080/v1")
    if parts.query or "@" in parts.netloc:
        raise InputError(f"an endpoint's address may hold no password or query; put a key in {KEY_VARIABLE}")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"


def _retry_after(value: str | None) -> float | None:
    """Seconds, from a number of them or a date."""
    try:
        seconds = float(value or "")
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value or "").timestamp() - time.time()
        except ValueError:
            return None
    return None if math.isnan(seconds) else max(seconds, 0)


class Client:
    """Threads may share it. When the server asks one of them to wait, they all do."""

    def __init__(self, address: str, key: str, timeout: float, retries: int):
        self.address, self._key, self.retries = base_address(address), key.strip(), retries
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("the key holds a character that no key does; copy it again")
        self._http = httpx.Client(
            headers={"User-Agent": "gec-hub"}
            | ({"Authorization": f"Bearer {self._key}"} if self._key else {}),
            timeout=timeout,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
            follow_redirects=False,
            # A proxy would read the text of a request that is not encrypted.
            trust_env=self.address.startswith("https:"),
        )
        self.stopped = threading.Event()
        self._reached, self._not_before = False, 0.0

    def _said(self, text: object) -> str:
        said = " ".join(str(text).split())
        return (said.replace(self._key, "[key]") if self._key else said)[:300]

    def _refusal(self, response: Any) -> GecError:
        status = response.status_code
        if status in (401, 403):  # Servers quote a wrong key, in whole or in part.
            return GecError(f"{self.address} refused access ({status}); put a valid key in {KEY_VARIABLE}")
        if 300 <= status < 400:
            return GecError(
                f"{self.address} redirects elsewhere, where no text is sent; give the final address"
            )
        if status in (402, 404, 405):
            advice = "check the address, the model's name and the account"
            return GecError(f"{self.address} answered {status} ({self._said(response.text)}); {advice}")
        return RequestFailed(f"the server answered {status} ({self._said(response.text)})")

    def _wait(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while not self.stopped.wait(max(0, max(until, self._not_before) - time.monotonic())):
            if time.monotonic() >= max(until, self._not_before):
                return
        raise RequestFailed("the run was stopped")

    def _hold_all(self, seconds: float) -> None:
        if seconds > MAX_WAIT:
            raise GecError(
                f"{self.address} asks for a pause of {seconds:,.0f} s; run again after it, to resume"
            )
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _send(self, path: str, body: Mapping[str, Any] | None = None) -> Any:
        pause = 0.0
        for attempt in range(self.retries + 1):
            self._wait(pause)
            pause = min(_FIRST_WAIT * 2**attempt, 60) * random.uniform(0.5, 1)
            try:
                response = self._http.request("POST" if body else "GET", f"{self.address}/{path}", json=body)
            except httpx.HTTPError as error:
                reason = self._said(error) or type(error).__name__
                if not self._reached and isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
                    raise GecError(
                        f"cannot reach {self.address} ({reason}); check that it is running"
                    ) from None
                failure: GecError = RequestFailed(f"no answer came ({reason})")
                continue
            self._reached = True
            if response.is_success:
                try:
                    return json.loads(response.content)
                except ValueError:
                    raise RequestFailed(f"the answer is not JSON ({self._said(response.text)})") from None
            failure = self._refusal(response)
            if response.status_code not in (408, 429) and response.status_code < 500:
                break
            if (seconds := _retry_after(response.headers.get("Retry-After"))) is not None:
                self._hold_all(seconds)
                pause = 0
        raise failure

    def only_model(self) -> str:
        try:
            names = [str(model["id"]) for model in self._send("models")["data"]]
        except (TypeError, KeyError, RequestFailed):
            names = []
        if len(names) != 1:
            served = f"serves {self._said(', '.join(names))}" if names else "lists no models"
            raise InputError(f"{self.address} {served}; name one, as in {self.address}#NAME")
        return names[0]

    def complete(self, body: Mapping[str, Any]) -> Reply:
        answer = self._send("chat/completions", body)
        try:
            choice = answer["choices"][0]
            text = (choice["message"].get("content") or "").encode(errors="replace").decode()
            return Reply(text, choice.get("finish_reason") and str(choice["finish_reason"]))
        except (TypeError, LookupError, AttributeError):
            raise RequestFailed(f"the answer is not a chat completion ({self._said(answer)})") from None
