"""Time the encoder detector beside a plain fp32 `Trainer` and `pipeline` on the same encoder and sentences.

    python benchmarks/detectors.py --data-dir DIR

Both sides train every weight, with dropout, at the same batch size; the third row is the shipped recipe.
Times are CPU seconds, without loading. Run it with OMP_NUM_THREADS=1.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import torch
import transformers
from accelerate import Accelerator

import gec_hub
from gec_hub.cli.output import print_table
from gec_hub.core import token_labels
from gec_hub.models import saving
from gec_hub.models.encoder_detector.family import EncoderDetectorFamily, EncoderDetectorOptions
from gec_hub.models.family import Pair
from gec_hub.training.loop import Loop
from gec_hub.training.parameters import add_lora, freeze
from gec_hub.training.recipe import Source, Stage
from gec_hub.training.recipe_files import load_recipe
from gec_hub.training.sources import Pairs, Reader
from gec_hub.training.stream import Stream

BATCH = 32


def timed(work, *arguments, **options):
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


def plain_training(encoder: str, pairs: list[Pair], steps: int, folder: str) -> float:
    """Words a second, as the token classification guide of transformers trains."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
    rows, pairs = [], pairs[: steps * BATCH]
    for pair in pairs:
        row, labels = (
            tokenizer(pair.source, is_split_into_words=True),
            token_labels(len(pair.source), pair.edits),
        )
        rows.append(
            {**row, "labels": [-100 if word is None else int(labels[word]) for word in row.word_ids()]}
        )
    arguments = transformers.TrainingArguments(
        folder, per_device_train_batch_size=BATCH, num_train_epochs=1, save_strategy="no", use_cpu=True
    )
    model = transformers.AutoModelForTokenClassification.from_pretrained(encoder)
    collator = transformers.DataCollatorForTokenClassification(tokenizer)
    trainer = transformers.Trainer(model, arguments, data_collator=collator, train_dataset=rows)
    return sum(len(pair.source) for pair in pairs) / timed(trainer.train)


def our_training(family, network, stage: Stage, pairs: list[Pair], folder: str) -> float:
    """Words a second, over the first steps of an epoch, so that batches are bucketed as in a real run."""
    stream = Stream(stage, [Pairs(pairs)], seed=0)
    loop = Loop(Accelerator(cpu=True), family, network, None, Path(folder, stage.name), float("inf"))
    batches = zip(range(stage.steps), stream.batches(family), strict=False)
    words = sum(row.weight for _, batch in batches for row in batch.rows)
    return words / timed(loop.run, [stream], "")


def detector(**options) -> EncoderDetectorFamily:
    return EncoderDetectorFamily.create(EncoderDetectorOptions(**options), "en", "word", [])


def training(encoder: str, pairs: list[Pair], steps: int) -> dict[str, float]:
    recipe, data = load_recipe("fce-roberta"), [{"text": ""}]
    with tempfile.TemporaryDirectory() as folder:
        rates = {"Trainer": plain_training(encoder, pairs, steps, folder)}
        family = detector(encoder=encoder)
        stage = Stage(name="whole", data=data, steps=2 * steps, batch_size=BATCH)
        rates["gec-hub train"] = our_training(family, family.model, stage, pairs, folder)
        family = detector(**recipe.model | {"encoder": encoder})
        freeze(family.model, recipe.freeze)
        stage = Stage(name="lora", data=data, steps=2 * steps, batch_tokens=recipe.train.batch_tokens)
        rates["gec-hub train fce-roberta"] = our_training(
            family, add_lora(family.model, recipe.lora), stage, pairs, folder
        )
    return rates


def prediction(encoder: str, pairs: list[Pair]) -> dict[str, float]:
    lines, words = [" ".join(pair.source) for pair in pairs], sum(len(pair.source) for pair in pairs)
    plain = transformers.pipeline("token-classification", encoder, device="cpu", dtype=torch.float32)
    plain(lines[:2])
    seconds = {f"pipeline, batch {size}": timed(plain, lines, batch_size=size) for size in (1, BATCH)}
    with tempfile.TemporaryDirectory() as folder:
        saving.save(detector(encoder=encoder), Path(folder))
        for precision in ("fp32", "int8"):
            ours = gec_hub.load(folder, precision=precision, device="cpu")
            ours.detect(lines[:2])
            seconds[f"gec_hub, {precision}"] = timed(ours.detect, lines)
    return {name: words / spent for name, spent in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data-dir")
    parser.add_argument("--encoder", default="FacebookAI/roberta-base")
    parser.add_argument("--steps", type=int, default=5, help="of the Trainer; ours take twice as many")
    parser.add_argument("--sentences", type=int, default=192, help="to predict")
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()
    pairs = list(
        Reader("en", "word", args.data_dir)
        .pairs(Source(corpus="fce", config="detection", split="train"))
        .pairs
    )
    random.Random(0).shuffle(pairs)
    for task, rates in {
        "Prediction": prediction(args.encoder, pairs[: args.sentences]),
        "Training": training(args.encoder, pairs[:8192], args.steps),
    }.items():
        base = next(iter(rates.values()))
        print_table(
            [task, "Words a CPU second", "Ratio"],
            [[n, f"{r:.0f}", f"{r / base:.2f}"] for n, r in rates.items()],
        )


if __name__ == "__main__":
    main()
