"""From a system's output as it comes, to one plain answer for each source. No gold is ever consulted."""

from gec_hub.metrics.outputs.unwrapping import unwrap

__all__ = ["unwrap"]
