# An English corrector for documents and, as a named setting, for essays. It learns from real fixes to open
# documentation and from synthetic errors in open text, and from no learner data.
family: tagger
language: en
model:
  encoder: FacebookAI/roberta-base
  # Few sentences are seen twice, so dropout would only slow the learning.
  encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
  replacements: 180
  insertions: 110
  vocabulary_sentences: 20000
lora:
  rank: 32
  alpha: 48
  # The backward pass stops above the lowest four layers.
  modules: ["*.layer.[4-9].*", "*.layer.1[01].*", "predictor.*"]
  save_dtype: float16
train:
  batch_tokens: 512
  learning_rate: 7.0e-4
  head_learning_rate: 1.0e-3
  betas: [0.9, 0.98]
  validations: 0
stages:
  # Many errors to a sentence teach the most for the time spent.
  - name: dense
    steps: 10200
    warmup: 0.01
    decay: 0.0
    data:
      - &fixes {corpus: "doc_fixes:en:train", max_tokens: 70, weight: 0.08}
      - &published
        corpus: doc_fixes:en-published:train
        max_tokens: 50
        part: [0, 0.15]
        # Foo stands for code.
        noise: {kind: native, rate: 0.1, clean: 0.1, protect: [Foo]}
        weight: 0.22
      - {<<: *published, part: [0.15, 0.2], noise: {rate: 0.14, clean: 0.1, protect: [Foo], weights: {ORTH: 0.2}}, weight: 0.08}
      - &news
        text: en/mono/onestopenglish.paragraphs.en.txt
        name: OneStopEnglish (Vajjala and Lučić 2018)
        licence: CC BY-SA 4.0
        min_tokens: 6
        max_tokens: 44
        noise: &dense {rate: 0.16, clean: 0.08}
        weight: 0.15
      - &long
        text: en/mono/tatoeba.en.txt
        name: Tatoeba (tatoeba.org contributors)
        licence: CC BY 2.0 FR
        min_tokens: 12
        max_tokens: 44
        noise: *dense
        weight: 0.22
      - &short {<<: *long, min_tokens: 2, max_tokens: 14, part: [0, 0.1], noise: {rate: 0.14, clean: 0.3}, weight: 0.06}
      - &everyday {<<: *short, part: [0.1, 0.2], noise: {kind: native, rate: 0.1, clean: 0.3}, weight: 0.07}
      - &wikitext
        text: en/mono/wikitext-2/test.txt
        name: WikiText-2 (Merity et al. 2016)
        licence: CC BY-SA
        min_tokens: 8
        max_tokens: 44
        noise: *dense
        weight: 0.05
      - &wikisplit
        text: en/mono/wiki-split/tune.tsv
        name: WikiSplit (Botha et al. 2018)
        licence: CC BY-SA 4.0
        min_tokens: 8
        max_tokens: 44
        noise: *dense
        weight: 0.07
  # Errors about as rare as in documents, and as common as in learners' essays in the text that is most like them.
  - name: sparse
    steps: 6000
    warmup: 0.01
    decay: 0.99
    data:
      - {<<: *fixes, weight: 0.2}
      - {<<: *published, part: [0.2, 0.35], noise: {kind: native, rate: 0.04, clean: 0.55, protect: [Foo]}, weight: 0.3}
      - {<<: *news, noise: &sparse {rate: 0.11, clean: 0.2}, weight: 0.16}
      - {<<: *long, noise: *sparse, weight: 0.14}
      - {<<: *short, noise: {rate: 0.1, clean: 0.5}, weight: 0.05}
      - {<<: *everyday, noise: {kind: native, rate: 0.05, clean: 0.4}, weight: 0.07}
      - {<<: *wikitext, text: en/mono/wikitext-2/valid.txt, noise: *sparse, weight: 0.05}
      - {<<: *wikisplit, text: en/mono/wiki-split/validation.tsv, noise: *sparse, weight: 0.03}
inference_precision: int8
validation:
  tune: end
  sets:
    - {task: doc-fixes-en-dev}
    - {task: published-en-dev, at_most: 0.03}
    - &conll {task: conll2013, weight: 0.5}
  thresholds:
    threshold: [0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8]
  settings:
    learner:
      sets:
        - {<<: *conll, weight: 1}
        - {task: jfleg-dev}
        - corpus: wi_locness:ABC:train
          part: [0, 0.05]
          keep: correct
          metrics: {sentence_detection: {}}
          figure: false_positive_rate
          at_most: 0.1
          name: W&I train (5%) without errors
      thresholds:
        threshold: [0.25, 0.3, 0.35, 0.4, 0.5]
        sentence: [0.0, 0.6, 0.8, 1.0]
test:
  - {task: doc-fixes-en-test}
  - {task: published-en-test}
  - {task: conll2014}
  - {task: conll2014, setting: learner}
  - {task: jfleg-test, setting: learner}
  - corpus: wi_locness:ABC:validation
    keep: correct
    metrics: {sentence_detection: {}}
    setting: learner
    name: W&I dev without errors
card:
  summary: Corrects English grammar and spelling. It was trained on real fixes to open documentation and on synthetic errors in open text, with no learner data.
  licence: cc-by-sa-4.0
  limits:
    - Learner corpora served only as development data, for the thresholds and the decoding rules.
    - On the sets without errors, read the false-positive rate, which is the share of sentences changed. Their F1 is 0 by definition.
    - It makes local edits. It does not rephrase, and seldom mends a wrong choice of content word.
