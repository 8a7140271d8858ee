PRETRAINED = True


def recipe(encoder):
    return {"family": "tagger", "model": {"encoder": encoder, "head_size": 32, "max_length": 32}}
