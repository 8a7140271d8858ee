family: bilstm-detector
language: ja
model: {dropout: 0.3}
train: {optimizer: adadelta, learning_rate: 1.0, loss: sum, clip: null, batch_size: 64, warmup: 0, decay: 0.3}
stages:
  - epochs: 8
    validations: 8
    data:
      - {corpus: teacher_corpus, split: train, corrected: true}
validation:
  sets:
    - {corpus: teacher_corpus, split: validation, corrected: true, metrics: {detection: {}}}
  thresholds:
    threshold: [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9]
test:
  - {corpus: teacher_corpus, split: test, corrected: true, metrics: {detection: {}, sentence_detection: {}}}
card:
  summary: A BiLSTM that detects errors in learners' Japanese, trained on the teacher corpus.
  limits:
    - The corpus's terms are not confirmed, so these weights may not be passed on.
    - Its sentences are short, and teachers wrote their errors. Real learners' writing is harder.
