# unmt-pretrained-en, with learner-like errors in place of dropping, masking and shuffling.
family: unmt
language: en
model:
  # Not Flan-T5, whose instruction data is supervised.
  checkpoint: google-t5/t5-small
  drop: 0
  mask: 0
  shuffle: 0
  network: {dropout_rate: 0}
  spelling: true
lora: {rank: 16, alpha: 32}
inference_precision: int8
train: {steps: 2450, batch_tokens: 512, learning_rate: 1e-3, head_learning_rate: 1e-2, betas: [0.9, 0.98], decay: 0.7, validations: 2}
stages:
  - data:
      - {text: en/mono/wmt-news.en.txt, name: WMT news, min_tokens: 3, max_tokens: 80, noise: {rate: 0.12, clean: 0.15}}
validation:
  sets:
    - {task: conll2013}
  thresholds:
    threshold: [0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9]
test:
  - {task: conll2014}
  - {task: jfleg-test}
card:
  summary: Unsupervised correction of English, by removing learner-like noise with a pretrained T5.
