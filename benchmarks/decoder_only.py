"""A decoder-only model's drafted decoding beside `generate`, on one thread, in sentences per CPU second.

    python benchmarks/decoder_only.py MODEL --data-dir DIR [--count N]

MODEL is an English decoder-only model that `gec_hub.load` opens. The sentences are a sample of CoNLL-2013.
"""

import argparse
import random
import time

import torch

import gec_hub
from gec_hub.cli.output import print_table


def with_generate(family, **options):
    network = family.model.network

    def decode(request):
        ids = torch.tensor([request.input_ids])
        settings = {"max_new_tokens": request.limit, "eos_token_id": family.chat.ends(network), **options}
        found = network.generate(ids, attention_mask=torch.ones_like(ids), do_sample=False, **settings)
        return found[0, ids.shape[1] :][: request.limit].tolist()

    return lambda requests: list(map(decode, requests))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--data-dir")
    parser.add_argument("--count", type=int, default=24)
    args = parser.parse_args()
    torch.set_num_threads(1)
    family = gec_hub.load(args.model, precision="fp32", device="cpu").system
    sources = random.Random(0).sample(gec_hub.get_task("conll2013").source_lines(args.data_dir), args.count)
    texts = [family.text(source.split()) for source in sources]
    requests = family.requests(texts, texts)

    def drafted(batch):
        return [output.ids for output in family.search(family.model.network, batch)]

    decoders = {
        "generate, batch 1": with_generate(family),
        "generate with prompt lookup, batch 1": with_generate(family, prompt_lookup_num_tokens=10),
        "drafted, batch 1": lambda batch: [drafted([request])[0] for request in batch],
        "drafted, in batches": drafted,
    }
    rows, runs = [], []
    for name, decode in decoders.items():
        start = time.process_time()
        found = decode(requests)
        runs.append((len(requests) / (time.process_time() - start), found))
        same = sum(map(list.__eq__, found, runs[0][1]))
        rows.append([name, f"{runs[-1][0]:.2f}", f"{runs[-1][0] / runs[0][0]:.2f}", f"{same}/{len(found)}"])
    print_table(["Decoder", "Sentences", "Ratio", "Same output"], rows)


if __name__ == "__main__":
    main()
