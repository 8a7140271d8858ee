# The shipped English corrector. It learns from synthetic errors in open text, and from no learner data.
name: tagger-en
family: tagger
language: en
model:
  encoder: FacebookAI/roberta-base
  # No sentence is seen twice, so dropout would only slow the learning.
  encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
  replacements: 250
  insertions: 130
  vocabulary_sentences: 16000
lora:
  rank: 16
  alpha: 32
  # The backward pass stops above the lowest four layers.
  modules: ["*.layer.[4-9].*", "*.layer.1[01].*", "predictor.*"]
  save_dtype: float16
train:
  batch_tokens: 384
  learning_rate: 8.0e-4
  head_learning_rate: 1.0e-3
  betas: [0.9, 0.98]
  validations: 0
stages:
  # Many errors to a sentence teach the most for the time spent.
  - name: dense
    warmup: 0.03
    decay: 0.0
    data:
      - &news
        text: en/mono/onestopenglish.paragraphs.en.txt
        name: OneStopEnglish (Vajjala and Lučić 2018)
        licence: CC BY-SA 4.0
        min_tokens: 6
        max_tokens: 44
        part: [0.7, 1.0]
        noise: &dense {rate: 0.16, clean: 0.08}
      - &tatoeba
        text: en/mono/tatoeba.en.txt
        name: Tatoeba (tatoeba.org contributors)
        licence: CC BY 2.0 FR
        min_tokens: 13
        max_tokens: 44
        part: [0.0, 0.65]
        limit: 10000
        noise: *dense
      - &wikitext
        text: en/mono/wikitext-2/test.txt
        name: WikiText-2 (Merity et al. 2016)
        licence: CC BY-SA
        min_tokens: 8
        max_tokens: 44
        noise: *dense
      - text: en/mono/wiki-split/tune.tsv
        name: WikiSplit (Botha et al. 2018)
        licence: CC BY-SA 4.0
        min_tokens: 8
        max_tokens: 36
        limit: 1800
        noise: *dense
  # Errors about as common as in learners' essays, in the text that is most like them.
  - name: sparse
    warmup: 0.02
    decay: 0.98
    data:
      - {<<: *news, part: [0.0, 0.7], noise: &sparse {rate: 0.11, clean: 0.2}}
      - {<<: *tatoeba, part: [0.65, 1.0], limit: 4500, noise: *sparse}
      - {<<: *tatoeba, min_tokens: 3, max_tokens: 9, part: [0.0, 0.03], limit: 1500, noise: *sparse}
      - {<<: *wikitext, text: en/mono/wikitext-2/valid.txt, limit: 1200, noise: *sparse}
inference_precision: int8
validation:
  tune: end
  sets:
    - {corpus: conll2013, config: official, split: test, part: [0, 0.4], metrics: {m2: {}}, name: CoNLL-2013 (40%)}
    - {corpus: jfleg, config: official, split: validation, part: [0, 0.45], metrics: {gleu: {}}, name: JFLEG dev (45%)}
    - {corpus: wi_locness, config: ABC, split: train, part: [0, 0.015], keep: wrong, metrics: {m2: {}}, name: W&I train (1.5%) with errors}
    - corpus: wi_locness
      config: ABC
      split: train
      part: [0, 0.05]
      keep: correct
      metrics: {sentence_detection: {}}
      figure: false_positive_rate
      weight: -0.25
      name: W&I train (5%) without errors
  thresholds:
    threshold: [0.3, 0.35, 0.4, 0.5]
    sentence: [0.0, 0.6, 0.8, 1.0]
test:
  - {task: conll2014}
  - {task: jfleg-test}
  - {corpus: wi_locness, config: ABC, split: validation, keep: correct, metrics: {sentence_detection: {}}, name: W&I dev without errors}
card:
  summary: Corrects English grammar and spelling. It was trained on synthetic errors in open text, with no learner data.
  licence: cc-by-sa-4.0
  limits:
    - Learner corpora served only as development data, for the thresholds and the decoding rules.
    - On the sets without errors, read the false-positive rate, which is the share of sentences changed. Their F1 is 0 by definition.
    - It makes local edits. It does not rephrase, and seldom mends a wrong choice of content word.
    - It is too ready to change articles and noun number, most of all in technical prose.
