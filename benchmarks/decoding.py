"""Drafted decoding beside `generate` and CTranslate2, on one thread, in sentences per CPU second.

    python benchmarks/decoding.py MODEL --data-dir DIR [--prefix TEXT] [--ctranslate2]

MODEL is an English encoder-decoder that `gec_hub.load` opens. The sentences are a sample of CoNLL-2013, and
every decoder gets the same batches, sorted by length. `--ctranslate2` needs that package.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import torch

import gec_hub
from gec_hub.cli.output import print_table
from gec_hub.models.decoding import greedy_search
from gec_hub.models.decoding.protocol import padded
from gec_hub.models.decoding.settings import read_settings
from gec_hub.models.locate import read_config
from gec_hub.models.precision import place
from gec_hub.models.seq2seq.stock import export
from gec_hub.tasks import get_task


def with_generate(family):
    network = family.model.network
    settings = read_settings(network)

    def decode(batch):
        inputs = padded([request.input_ids for request in batch], settings.pad)
        found = network.generate(**inputs, max_new_tokens=max(request.limit for request in batch))
        for request, ids in zip(batch, found[:, 1:].tolist(), strict=True):
            end = next((index + 1 for index, token in enumerate(ids) if token in settings.ends), len(ids))
            yield ids[: min(end, request.limit)]

    return decode


def with_drafts(family):
    return lambda batch: [output.ids for output in greedy_search(family.model.network, batch)]


def with_ctranslate2(family, name, folder):
    import ctranslate2

    if read_config(name)["model_type"].startswith("gec-"):
        export(name, folder / "stock")
        name = str(folder / "stock")
    ctranslate2.converters.TransformersConverter(name).convert(folder / "converted", quantization="int8")
    translator = ctranslate2.Translator(str(folder / "converted"), intra_threads=1, compute_type="int8")

    def decode(batch):
        tokens = [family.tokenizer.convert_ids_to_tokens(request.input_ids) for request in batch]
        limit = max(request.limit for request in batch)
        found = translator.translate_batch(
            tokens, beam_size=1, max_decoding_length=limit, return_end_token=True
        )
        return [family.tokenizer.convert_tokens_to_ids(one.hypotheses[0]) for one in found]

    return decode


def measure(decode, requests, size):
    list(decode(requests[:1]))
    start = time.process_time()
    found = [ids for first in range(0, len(requests), size) for ids in decode(requests[first : first + size])]
    return len(requests) / (time.process_time() - start), found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--data-dir")
    parser.add_argument("--prefix")
    parser.add_argument("--count", type=int, default=256, help="a quarter of these are run at batch size 1")
    parser.add_argument("--ctranslate2", action="store_true")
    args = parser.parse_args()
    torch.set_num_threads(1)
    family = gec_hub.load(args.model, prefix=args.prefix, precision="fp32", device="cpu").system
    gold = get_task("conll2013").gold(args.data_dir)
    sample = random.Random(0).sample(range(len(gold.sources)), args.count)
    texts = [family.text(gold.sources[index].split()) for index in sample]
    requests = family.requests(list(map(family.condition.source, texts)), texts)
    requests.sort(key=lambda request: len(request.input_ids))
    sets, greedy, rows = {1: requests[2::4], 32: requests}, {}, []

    def report(name, decode):
        row = [name]
        for size, own in sets.items():
            speed, found = measure(decode, own, size)
            base, wanted = greedy.setdefault(size, (speed, found))
            row += [
                f"{speed:.1f}",
                f"{speed / base:.2f}",
                f"{sum(map(list.__eq__, found, wanted))}/{len(own)}",
            ]
        rows.append(row)

    report("generate, fp32", with_generate(family))
    report("drafted, fp32", with_drafts(family))
    place(family.model, "cpu", "auto")
    report("drafted, auto", with_drafts(family))
    if args.ctranslate2:
        with tempfile.TemporaryDirectory() as folder:
            report("CTranslate2, int8", with_ctranslate2(family, args.model, Path(folder)))
    print_table(["Decoder", "Batch 1", "Ratio", "Same output", "Batch 32", "Ratio", "Same output"], rows)
    changed = sum(ids != request.draft for ids, request in zip(greedy[32][1], requests, strict=True))
    tokens = sum(map(len, greedy[32][1])) / len(requests)
    print(f"{changed} of {len(requests)} sentences changed; {tokens:.1f} tokens each")


if __name__ == "__main__":
    main()
