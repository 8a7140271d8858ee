# unmt-dae-en, from a pretrained checkpoint.
family: unmt
language: en
model:
  # Not Flan-T5, whose instruction data is supervised.
  checkpoint: google-t5/t5-small
  network: {dropout_rate: 0}
  spelling: true
lora: {rank: 16, alpha: 32}
inference_precision: int8
train: {steps: 2600, batch_tokens: 512, learning_rate: 1e-3, head_learning_rate: 1e-2, betas: [0.9, 0.98], decay: 0.7, validations: 2}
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
  summary: Unsupervised correction of English, by denoising from a pretrained T5.
