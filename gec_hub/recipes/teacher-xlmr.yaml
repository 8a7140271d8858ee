family: encoder-detector
language: ja
model:
  encoder: FacebookAI/xlm-roberta-base
  encoder_config: {hidden_dropout_prob: 0, attention_probs_dropout_prob: 0}
lora: {rank: 16, alpha: 32}
freeze: ["encoder.encoder.layer.[0-2].*"]
train: {learning_rate: 5e-4, head_learning_rate: 1e-3, betas: [0.9, 0.98], batch_tokens: 320, decay: 0.8}
stages:
  - steps: 1101
    validations: 4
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
  summary: XLM-RoBERTa adapted to detect errors in learners' Japanese, trained on the teacher corpus.
  limits:
    - The corpus's terms are not confirmed, so these weights may not be passed on.
    - Its sentences are short, and teachers wrote their errors. Real learners' writing is harder.
