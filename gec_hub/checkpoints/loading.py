"""Reading checkpoints through transformers, with errors that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers.utils import logging

from gec_hub.checkpoints.hub import explained, fetch, hub_options, pinned
from gec_hub.core import InputError


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the progress bars and load reports of transformers."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def from_hub(loader: Any, name: Any, **options: Any) -> Any:
    """`loader.from_pretrained(name)`, with no request if it is cached."""
    if options.get("local_files_only"):  # The Auto classes would still ask the Hub for an adapter.
        name = fetch(name, "config.json", **hub_options(options)).parent
    with explained(name, ImportError, RuntimeError, SafetensorError):
        return loader.from_pretrained(name, **options | pinned(name, hub_options(options)))


def load_model(loader: Any, name: Any, **options: Any) -> Any:
    """A model with all its weights. transformers would only warn, and leave the missing ones random."""
    with quiet():
        model, report = from_hub(loader, name, output_loading_info=True, **options)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(f"{name} has no weights for {missing[0]}; its configuration does not fit them")
    return model
