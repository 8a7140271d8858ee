family: seq2seq
language: en
model:
  checkpoint: google/flan-t5-small
  prefix: "Fix grammar: "
train: {batch_tokens: 1024, learning_rate: 5e-4, betas: [0.9, 0.98], weight_decay: 0.01}
stages:
  - name: both
    epochs: 2
    warmup: 0.03
    decay: 0.0
    validations: 2
    data:
      - &wi {corpus: wi_locness, config: ABC, split: train}
      - {corpus: fce, config: tokenized, split: train}
  # W&I's writers and corrections are the more varied, so it comes last.
  - name: wi
    epochs: 1
    warmup: 0.02
    decay: 0.98
    validations: 2
    data: [*wi]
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
