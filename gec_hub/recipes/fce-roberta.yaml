family: encoder-detector
language: en
model:
  encoder: FacebookAI/roberta-base
  encoder_config: {hidden_dropout_prob: 0, attention_probs_dropout_prob: 0}
lora: {rank: 16, alpha: 32}
freeze: ["encoder.encoder.layer.[0-2].*"]
train: {learning_rate: 5e-4, head_learning_rate: 1e-3, betas: [0.9, 0.98], batch_tokens: 448, decay: 0.8}
stages:
  # Sentences with errors teach more, so they are drawn more often.
  - steps: 1939
    validations: 0
    # Published results use the official split as it is, although many candidates write the same sentences.
    data:
      - {corpus: fce, config: detection, split: train, part: [0.04, 1], overlap: keep, keep: wrong, weight: 0.75, name: FCE train (96%) with errors}
      - {corpus: fce, config: detection, split: train, part: [0.04, 1], overlap: keep, keep: correct, weight: 0.25, name: FCE train (96%) without errors}
validation:
  sets:
    - {corpus: fce, config: detection, split: train, part: [0, 0.04], name: FCE train (4% held out), metrics: {detection: {}}}
  thresholds:
    threshold: [0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8]
test:
  - {corpus: fce, config: detection, split: validation, name: FCE dev, metrics: {detection: {}}}
card:
  summary: RoBERTa adapted to detect errors in learners' English, trained on FCE.
  limits:
    - FCE is licensed for non-commercial research and education, so these weights may not be passed on.
    - It has seen only exam essays by upper-intermediate learners, mostly in British spelling.
