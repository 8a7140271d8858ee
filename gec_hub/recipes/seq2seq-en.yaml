family: seq2seq
language: en
model:
  checkpoint: google/flan-t5-small
  prefix: "Fix grammar: "
  # No sentence is seen twice, so dropout would only slow the learning.
  network: {dropout_rate: 0}
lora: {rank: 16, alpha: 32, modules: ["*.block.*"]}
train: {batch_tokens: 640, learning_rate: 1.2e-3, betas: [0.9, 0.98]}
stages:
  # Less than one pass, so nearly all of it goes to sentences that have errors.
  - steps: 1050
    warmup: 0.03
    decay: 0.7
    validations: 0
    data:
      - &wi {corpus: wi_locness, config: ABC, split: train, keep: wrong, max_tokens: 45, weight: 0.62, name: W&I train with errors}
      - {<<: *wi, keep: correct, weight: 0.08, name: W&I train without errors}
      - {<<: *wi, corpus: fce, config: tokenized, weight: 0.3, name: FCE train with errors}
inference_precision: int8
validation:
  sets:
    - {task: conll2013}
  thresholds:
    threshold: [0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
test:
  - {task: conll2014}
  - {task: jfleg-test}
card:
  summary: Flan-T5 small, fine-tuned to correct learners' English on W&I and FCE.
  limits:
    - Its training data is for non-commercial research only, so these weights may not be passed on.
