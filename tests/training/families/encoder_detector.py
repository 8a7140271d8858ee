"""A family joins the contract suite through a file like this one."""

PRETRAINED = True
"""Whether it has a base that LoRA can adapt."""


def recipe(encoder):
    """What the family adds to the toy recipe. `encoder` is the folder of a tiny BERT."""
    return {"family": "encoder-detector", "model": {"encoder": encoder, "head_size": 16, "max_length": 32}}
