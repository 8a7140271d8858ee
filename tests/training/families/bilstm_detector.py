PRETRAINED = False


def recipe(encoder):
    sizes = {"word_size": 16, "character_size": 8, "head_size": 8}
    model = {**sizes, "vectors_from": encoder}
    return {"family": "bilstm-detector", "model": model, "train": {"learning_rate": 2e-2, "steps": 80}}
