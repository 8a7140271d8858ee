# The shipped corrector, continued on learners' essays. Their terms do not let these weights be passed on.
name: tagger-en-learner
family: tagger
language: en
start_from: tagger-en
lora: {save_dtype: float16}
stages:
  - name: learners
    steps: 340
    batch_tokens: 384
    learning_rate: 5.0e-4
    betas: [0.9, 0.98]
    warmup: 0.04
    decay: 0.8
    validations: 0
    data:
      # The first 5% of W&I train is development data.
      - &wi {corpus: wi_locness, config: ABC, split: train, part: [0.05, 1], max_tokens: 60, keep: wrong, weight: 0.6, name: W&I train (95%) with errors}
      - {<<: *wi, keep: correct, weight: 0.2, name: W&I train (95%) without errors}
      - {corpus: fce, config: tokenized, split: train, max_tokens: 60, keep: wrong, weight: 0.2, name: FCE train with errors}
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
  summary: The shipped English tagger, continued on W&I and FCE.
  limits:
    - W&I and FCE are licensed for non-commercial research and education, so these weights may not be passed on.
    - On the sets without errors, read the false-positive rate, which is the share of sentences changed. Their F1 is 0 by definition.
    - It has seen about a tenth of these corpora. With more compute, raise `steps`.
