format: 1
name: tagger-ja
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
  modules: ['*.layer.[2-9].*', '*.layer.1[01].*', predictor.*]
  save_dtype: float16
ngrams:
  data:
  - text: ja/mono/jaquad_contexts.txt
    min_tokens: 5
    max_tokens: 200
    part: [0.06, 1.0]
    noise: null
    name: JaQuAD's Wikipedia paragraphs
    licence: CC BY-SA
  - text: ja/mono/jsquad_contexts.txt
    min_tokens: 5
    max_tokens: 200
    part: [0.06, 1.0]
    noise: null
    name: JSQuAD's Wikipedia paragraphs
    licence: CC BY-SA
  - text: ja/mono/kyoto_wiki_sentences.txt
    min_tokens: 5
    max_tokens: 200
    part: [0.06, 1.0]
    noise: null
    name: Wikipedia's Kyoto articles (NICT)
    licence: CC BY-SA
  most: 3100000
precision: int8
inference_precision: int8
train:
  batch_tokens: 384
  learning_rate: 0.0008
  head_learning_rate: 0.001
  betas: [0.9, 0.98]
  validations: 0
stages:
- steps: 2300
  warmup: 0.03
  decay: 0.0
  name: dense
  data:
  - text: ja/mono/jaquad_contexts.txt
    min_tokens: 10
    max_tokens: 64
    part: [0.06, 1.0]
    noise: {rate: 0.07, clean: 0.05}
    name: JaQuAD's Wikipedia paragraphs
    licence: CC BY-SA
  - text: ja/mono/jsquad_contexts.txt
    min_tokens: 10
    max_tokens: 64
    part: [0.06, 1.0]
    noise: {rate: 0.07, clean: 0.05}
    name: JSQuAD's Wikipedia paragraphs
    licence: CC BY-SA
- steps: 1300
  warmup: 0.02
  decay: 0.98
  name: sparse
  data:
  - text: ja/mono/jaquad_contexts.txt
    min_tokens: 10
    max_tokens: 64
    part: [0.06, 1.0]
    noise: {rate: 0.025, clean: 0.25}
    name: JaQuAD's Wikipedia paragraphs
    licence: CC BY-SA
  - text: ja/mono/jsquad_contexts.txt
    min_tokens: 10
    max_tokens: 64
    part: [0.06, 1.0]
    noise: {rate: 0.025, clean: 0.25}
    name: JSQuAD's Wikipedia paragraphs
    licence: CC BY-SA
validation:
  sets:
  - text: ja/mono/jaquad_contexts.txt
    min_tokens: 10
    max_tokens: 64
    part: [0.0, 0.01]
    limit: 500
    noise: {rate: 0.001, clean: 0}
    name: synthetic development
    licence: CC BY-SA
    metrics:
      char_f: {}
  - text: ja/mono/jaquad_contexts.txt
    min_tokens: 10
    max_tokens: 64
    part: [0.01, 0.02]
    limit: 500
    noise: null
    name: clean development
    licence: CC BY-SA
    metrics:
      sentence_detection: {}
    figure: false_positive_rate
    weight: -3.0
  thresholds:
    threshold: [0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
test:
- text: ja/mono/jaquad_contexts.txt
  min_tokens: 10
  max_tokens: 64
  part: [0.02, 0.06]
  limit: 1500
  noise: {rate: 0.001, clean: 0}
  name: synthetic test
  licence: CC BY-SA
  metrics:
    char_f: {}
    gleu: {unit: char, nfkc: true}
- corpus: jwtd
  split: test
  metrics:
    char_f: {}
    gleu: {unit: char, nfkc: true}
- corpus: jwtd
  split: gold
  metrics:
    char_f: {}
    gleu: {unit: char, nfkc: true}
- corpus: jwtd
  split: train
  limit: 60
  metrics:
    char_f: {}
    gleu: {unit: char, nfkc: true}
- text: ja/mono/ud_gsd.txt
  name: UD Japanese GSD
  metrics:
    sentence_detection: {}
card:
  summary: Multilingual BERT adapted to correct Japanese typos, trained on synthetic typos in Wikipedia text.
  licence: cc-by-sa-4.0
  limits: ['It has seen no real typo. It corrects typing slips, not the grammar of learners.', 'The synthetic sets
      are other sentences of the articles that it has read, so new text scores lower.', 'On the sets without errors,
      read the false-positive rate, which is the share of sentences changed. Their F1 is 0 by definition.']
