"""A corpus's dataset card."""

from collections.abc import Iterator

from gec_hub.corpora.corpus import Config, Corpus

_COLUMNS = """\
| Column | Holds |
| --- | --- |
| `id`, `language`, `source` | The row's id, its language code and the learner's text |
| `unit` | `word`: the text is tokenised and offsets index `source.split()`. `char`: offsets are code points |
| `references` | Each annotator's corrected text, or null. An empty list means not annotated |
| `edits` | Each annotator's gold edits, or null where only text is known. A null `replacement` is a flag |
| `annotators` | Each annotator's number |
| `metadata` | The corpus's own fields, such as `level`, `first_language` and `category` |"""


def _sizes(config: Config) -> str:
    return ", ".join(
        name if split.rows is None else f"{name} {split.rows:,}" for name, split in config.splits.items()
    )


def _access(corpus: Corpus) -> Iterator[str]:
    downloads = dict.fromkeys(one for config in corpus.configs.values() for one in config.downloads)
    if downloads:
        yield "Downloaded on first use from these addresses, which are the owners':\n"
        for url, sha256 in downloads:
            yield f"- <{url}>" + (f", SHA-256 `{sha256}`" if sha256 else "")
    else:
        how = corpus.how_to_get.replace("<…>", "`<…>`")
        yield f"It cannot be downloaded for you: {how}, and pass its archive or folder as `data_dir`."


def usage(corpus: Corpus) -> str:
    data_dir = ', data_dir="…"' * corpus.gated
    call = f'gec_hub.load_dataset("{corpus.name}", "{next(iter(corpus.configs))}"{data_dir})'
    return f"Load it with `{call}`, or write it as Parquet with `gec-hub data export {corpus.name} OUT`."


def render_card(corpus: Corpus, opening: str) -> str:
    """The card without its YAML header. `opening` says how to load the data."""
    lines = [
        f"# {corpus.title}\n",
        opening,
        "\n## Source and licence\n",
        f"Source: <{corpus.homepage}>. Licence: {corpus.licence}.\n",
        *_access(corpus),
        "\n## Configs\n\n| Config | What it is | Splits, with their rows where known |\n| --- | --- | --- |",
        *(
            f"| `{name}` | {config.description} | {_sizes(config)} |"
            for name, config in corpus.configs.items()
        ),
        f"\n## Columns\n\n{_COLUMNS}",
        "\n## Conversion decisions\n",
        *(f"- {decision}" for decision in corpus.decisions),
        f"\n## Citation\n\n{corpus.citation}\n",
    ]
    return "\n".join(lines)
