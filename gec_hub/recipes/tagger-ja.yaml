# A Japanese corrector small enough to ship: an adapter of characters' tags, from synthetic typos in open text.
family: tagger
language: ja
unit: char
model:
  encoder: google-bert/bert-base-multilingual-cased
  encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
  replacements: 1500
  insertions: 300
  vocabulary_sentences: 25000
lora:
  rank: 16
  alpha: 32
  modules: ["*.layer.[2-9].*", "*.layer.1[01].*", "predictor.*"]
  save_dtype: float16
inference_precision: int8
train: {batch_tokens: 384, learning_rate: 8e-4, head_learning_rate: 1e-3, betas: [0.9, 0.98], validations: 0}
stages:
  # Several typos to a sentence teach the most for the time spent.
  - name: dense
    steps: 2300
    warmup: 0.03
    decay: 0.0
    data:
      - &jaquad
        text: ja/mono/jaquad_contexts.txt
        name: JaQuAD's Wikipedia paragraphs
        licence: CC BY-SA
        min_tokens: 10
        max_tokens: 64
        part: [0.06, 1.0]
        noise: {rate: 0.07, clean: 0.05}
      - &jsquad {<<: *jaquad, text: ja/mono/jsquad_contexts.txt, name: JSQuAD's Wikipedia paragraphs}
  - name: sparse
    steps: 1300
    warmup: 0.02
    decay: 0.98
    data:
      - {<<: *jaquad, noise: &sparse {rate: 0.025, clean: 0.25}}
      - {<<: *jsquad, noise: *sparse}
ngrams:
  most: 3100000
  data:
    - &whole {<<: *jaquad, min_tokens: 5, max_tokens: 200, noise: null}
    - {<<: *whole, text: ja/mono/jsquad_contexts.txt, name: JSQuAD's Wikipedia paragraphs}
    - {<<: *whole, text: ja/mono/kyoto_wiki_sentences.txt, name: Wikipedia's Kyoto articles (NICT)}
validation:
  sets:
    # At this rate a sentence gets one typo, as in JWTD.
    - {<<: *jaquad, name: synthetic development, part: [0.0, 0.01], limit: 500, noise: &one {rate: 0.001, clean: 0}, metrics: {char_f: {}}}
    # A point of correct sentences changed costs three points of F.
    - {<<: *jaquad, name: clean development, part: [0.01, 0.02], limit: 500, noise: null, metrics: {sentence_detection: {}}, figure: false_positive_rate, weight: -3}
  thresholds:
    threshold: [0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
test:
  - <<: *jaquad
    name: synthetic test
    part: [0.02, 0.06]
    limit: 1500
    noise: *one
    metrics: &typos {char_f: {}, gleu: {unit: char, nfkc: true}}
  - {corpus: jwtd, split: test, metrics: *typos}
  - {corpus: jwtd, split: gold, metrics: *typos}
  - {corpus: jwtd, split: train, limit: 60, metrics: *typos}
  - {text: ja/mono/ud_gsd.txt, name: UD Japanese GSD, metrics: {sentence_detection: {}}}
card:
  summary: Multilingual BERT adapted to correct Japanese typos, trained on synthetic typos in Wikipedia text.
  licence: cc-by-sa-4.0
  limits:
    - It has seen no real typo. It corrects typing slips, not the grammar of learners.
    - The synthetic sets are other sentences of the articles that it has read, so new text scores lower.
    - On the sets without errors, read the false-positive rate, which is the share of sentences changed. Their F1 is 0 by definition.
