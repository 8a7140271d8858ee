"""Reading checkpoints through transformers, with errors that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers.utils import logging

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
    """`loader.from_pretrained(name)`."""
    try:
        return loader.from_pretrained(name, **options)
    except InputError:
        raise
    except (ImportError, OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"cannot load {name}; check the name, the files and the network ({reason})"
        ) from error


def load_model(loader: Any, name: Any, **options: Any) -> Any:
    """A model with all its weights. transformers would only warn, and leave the missing ones random."""
    with quiet():
        model, report = from_hub(loader, name, output_loading_info=True, **options)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(f"{name} has no weights for {missing[0]}; its configuration does not fit them")
    return model
