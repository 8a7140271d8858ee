"""`gec-hub serve` as an editor uses it: latency, 20 clients at once, and memory over many requests.

    python benchmarks/serving.py ENGLISH_SENTENCES [--model NAME]
    python benchmarks/serving.py ENGLISH_SENTENCES --memory 100000

The file has a sentence on each line. With --memory, every request is a new sentence, and a stand-in takes the
model's place.
"""

import argparse
import json
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import accumulate, cycle, islice
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
from documents import Was

from gec_hub.documents import Proofreader
from gec_hub.formats.lines import read_lines
from gec_hub.serving import LanguageTool, Server


def post(connection, text):
    connection.request("POST", "/v2/check", urlencode({"language": "en-US", "text": text}))
    reply = connection.getresponse()
    reply.read()
    return reply.status


def check(url, text):
    """The request's status, and its milliseconds."""
    start = time.perf_counter()
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        status = post(connection, text)
    return status, 1000 * (time.perf_counter() - start)


def resident(pid="self"):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) >> 10


def report(name, results):
    statuses, times = zip(*results, strict=True)
    p50, p95 = np.percentile(times, [50, 95])
    print(f"{name}: {statuses.count(200)} of {len(times)} answered, p50 {p50:.0f} ms, p95 {p95:.0f} ms")


def document(sentences):
    return "\n\n".join(" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5))


def latency(sentences, model):
    command = [sys.executable, "-m", "gec_hub", "serve", "--port", "0", "--json", "--no-config"]
    with subprocess.Popen([*command, "--model", model], stdout=subprocess.PIPE) as server:
        try:
            url, new = json.loads(server.stdout.readline())["url"], iter(sentences)
            report("a new sentence", [check(url, sentence) for sentence in islice(new, 100)])
            words = accumulate(len(sentence.split()) for sentence in sentences[100:])
            essay = list(islice(new, next(count for count, total in enumerate(words, 1) if total >= 2000)))
            report("2,000 new words", [check(url, document(essay))])
            edited = ([*essay[:at], next(new), *essay[at + 1 :]] for at in range(50))
            report("the same with one sentence changed", [check(url, document(each)) for each in edited])
            with ThreadPoolExecutor(20) as clients:
                report("20 clients", clients.map(lambda sentence: check(url, sentence), islice(new, 100)))
            print(f"the server holds {resident(server.pid)} MB")
        finally:
            server.terminate()


def memory(sentences, requests):
    with Server(LanguageTool({"en": lambda: Proofreader(Was())})) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        connection = HTTPConnection(*server.server_address)
        for number, sentence in enumerate(islice(cycle(sentences), requests), 1):
            post(connection, f"Note {number}: {sentence}")
            if number % 50 == 0:
                connection.close()  # The next request opens another.
            if number % (requests // 5) == 0:
                print(f"{number:,} requests: {resident()} MB", flush=True)
        server.shutdown()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences")
    parser.add_argument("--model", default="tagger-en")
    parser.add_argument("--memory", type=int, metavar="REQUESTS")
    args = parser.parse_args()
    if args.memory:
        memory(read_lines(args.sentences), args.memory)
    else:
        latency(read_lines(args.sentences), args.model)


if __name__ == "__main__":
    main()
