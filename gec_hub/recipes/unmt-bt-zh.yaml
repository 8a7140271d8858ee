# Katsumata's UNMT with denoising and back-translation.
family: unmt
language: zh
unit: char
model:
  start: unmt-mlm-zh
  network: {dropout_rate: 0.3}
  back_translation: 0.01
train: {steps: 520, batch_tokens: 1024, learning_rate: 3e-4, betas: [0.9, 0.98], validations: 2}
stages:
  - data:
      # Noised text stands in for translations.
      - {text: pseudo-learner.zh.txt, wrong: true, min_tokens: 3, max_tokens: 80}
      - {text: zh/mono/cmrc2018_contexts.zh-Hans.txt, name: CMRC 2018's paragraphs, licence: CC BY-SA, min_tokens: 3, max_tokens: 80}
validation:
  sets:
    - {corpus: mucgec, split: validation, metrics: {char_f: {beta: 0.5}}}
  thresholds:
    threshold: [0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9]
test:
  - {task: nlpcc2018}
card:
  summary: Unsupervised correction of Chinese, by denoising and back-translation.
