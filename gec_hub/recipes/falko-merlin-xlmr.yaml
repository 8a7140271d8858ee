family: encoder-detector
language: de
model:
  encoder: FacebookAI/xlm-roberta-base
  encoder_config: {hidden_dropout_prob: 0, attention_probs_dropout_prob: 0}
lora: {rank: 16, alpha: 32}
freeze: ["encoder.encoder.layer.[0-2].*"]
train: {learning_rate: 5e-4, head_learning_rate: 1e-3, betas: [0.9, 0.98], batch_tokens: 448, decay: 0.8}
stages:
  - steps: 1500
    validations: 0
    data:
      - {corpus: falko_merlin, config: detection, split: train, part: [0.04, 1], name: Falko-MERLIN train (96%)}
validation:
  sets:
    - {corpus: falko_merlin, config: detection, split: train, part: [0, 0.04], name: Falko-MERLIN train (4% held out), metrics: {detection: {}}}
  thresholds:
    threshold: [0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8]
test:
  - {task: falko-merlin-detection}
card:
  summary: XLM-RoBERTa adapted to detect errors in learners' German, trained on Falko-MERLIN with MultiGED-2023's labels.
  licence: cc-by-sa-4.0
  limits:
    - It has seen only learners' essays and exam answers, in which about one token in seven is wrong.
    - It is trained for minutes on a CPU. With more compute, raise `steps`.
