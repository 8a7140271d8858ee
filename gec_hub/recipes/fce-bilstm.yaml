family: bilstm-detector
language: en
model: {dropout: 0.3, vectors_from: FacebookAI/roberta-base}
train: {optimizer: adadelta, learning_rate: 1.0, loss: sum, clip: null, batch_size: 64, warmup: 0, decay: 0.3}
stages:
  - epochs: 5
    validations: 5
    # Published results use the official split as it is, although many candidates write the same sentences.
    data:
      - {corpus: fce, config: detection, split: train, part: [0.04, 1], overlap: keep, name: FCE train (96%)}
validation:
  sets:
    - {corpus: fce, config: detection, split: train, part: [0, 0.04], name: FCE train (4% held out), metrics: {detection: {}}}
  thresholds:
    threshold: [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7]
test:
  - {corpus: fce, config: detection, split: validation, name: FCE dev, metrics: {detection: {}}}
card:
  summary: A BiLSTM that detects errors in learners' English, trained on FCE.
  limits:
    - FCE is licensed for non-commercial research and education, so these weights may not be passed on.
    - It has seen only exam essays by upper-intermediate learners, mostly in British spelling.
