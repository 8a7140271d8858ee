family: encoder-detector
language: zh
unit: char
model:
  encoder: google-bert/bert-base-chinese
  encoder_config: {hidden_dropout_prob: 0, attention_probs_dropout_prob: 0}
lora: {rank: 16, alpha: 32}
freeze: ["encoder.encoder.layer.[0-2].*"]
train: {learning_rate: 5e-4, head_learning_rate: 1e-3, betas: [0.9, 0.98], batch_tokens: 448, decay: 0.8}
stages:
  - steps: 1719
    validations: 0
    data:
      - {corpus: tocfl, split: train, keep: wrong, corrected: true}
validation:
  sets:
    - {corpus: tocfl, split: validation, keep: wrong, limit: 1000, corrected: true, metrics: {sentence_detection: {}}, figure: accuracy}
  thresholds:
    threshold: [0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6]
test:
  - {corpus: tocfl, split: test, keep: wrong, corrected: true, metrics: {sentence_detection: {}, detection: {}}}
  - {task: tocfl-detection}
card:
  summary: Chinese BERT adapted to detect errors in learners' Chinese, trained on TOCFL.
  limits:
    - TOCFL states no licence, so these weights may not be passed on.
    - It has seen only exam essays in traditional characters.
    - Its threshold is tuned to tell wrong sentences from correct ones. Raise it for more precise spans.
