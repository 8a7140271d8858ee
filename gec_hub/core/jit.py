"""Numba compilation that is cached on disk and says when it happens. Importing this imports Numba."""

import logging
import pickle
from collections.abc import Callable
from functools import wraps
from typing import Any

import numba
from numba.core import event

logger = logging.getLogger(__name__)

inner = numba.njit(
    _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy"
)
"""For functions that only compiled code calls, and that allocate nothing. Their caller caches them."""


class _Announcer(event.Listener):
    def __init__(self, dispatcher: Any, what: str):
        self.dispatcher, self.what = dispatcher, what

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"] is self.dispatcher:
            logger.info("Compiling %s for this machine; later runs reuse it.", self.what)

    def on_end(self, compiling: Any) -> None:
        pass


def kernel(what: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """For functions that Python calls. `what` names the function to the user while it compiles."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
        try:
            dispatcher = numba.njit(cache=True, **options)(function)
        except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
            dispatcher = numba.njit(**options)(function)

        def announced(arguments: tuple[Any, ...]) -> Any:
            with event.install_listener("numba:compile", _Announcer(dispatcher, what)):
                return dispatcher(*arguments)

        @wraps(function)
        def call(*arguments: Any) -> Any:
            nonlocal dispatcher
            try:
                return dispatcher(*arguments) if dispatcher.overloads else announced(arguments)
            except (EOFError, pickle.UnpicklingError):  # A crash or a full disk cut the cache short.
                dispatcher.recompile()
            except OSError:  # The cache cannot be read or saved.
                dispatcher = numba.njit(**options)(function)
            return announced(arguments)

        return call

    return decorate
