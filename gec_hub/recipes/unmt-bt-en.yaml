# Katsumata's UNMT with denoising and back-translation.
family: unmt
language: en
model:
  start: unmt-mlm-en
  network: {dropout_rate: 0.3}
  back_translation: 0.01
  spelling: true
train: {steps: 520, batch_tokens: 1024, learning_rate: 3e-4, betas: [0.9, 0.98], validations: 2}
stages:
  - data:
      # From `gec-hub smt comparable`.
      - {text: pseudo-learner.en.txt, wrong: true, min_tokens: 3, max_tokens: 80, weight: 1}
      - {text: en/mono/wmt-news.en.txt, name: WMT news, min_tokens: 3, max_tokens: 80, weight: 1}
validation:
  sets:
    - {task: conll2013}
  thresholds:
    threshold: [0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9]
test:
  - {task: conll2014}
  - {task: jfleg-test}
card:
  summary: Unsupervised correction of English, by denoising and back-translation.
