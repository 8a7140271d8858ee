family: impara
language: en
model:
  encoder: google-bert/bert-base-cased
train: {learning_rate: 1e-5, head_learning_rate: 1e-3, batch_size: 16, warmup: 0, decay: 0}
stages:
  - epochs: 10
    validations: 10
    data:
      - {corpus: conll2013, split: test, part: [0.1, 1], keep: wrong, name: CoNLL-2013 (90%)}
validation:
  sets:
    - corpus: conll2013
      split: test
      part: [0, 0.1]
      keep: wrong
      corrected: true
      name: CoNLL-2013 (10% held out), with its corrections
      metrics: {sentence_detection: {}}
      figure: accuracy
  thresholds:
    threshold: [0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]
  tune: always
card:
  summary: A quality estimator for the IMPARA metric, trained on CoNLL-2013.
  limits:
    - CoNLL-2013 is licensed for non-commercial research, so these weights may not be passed on.
    - It scores a sentence alone. The metric adds the test of likeness to the source.
