# A corrector for a language that the package knows nothing about: this recipe and the corpus are all it takes.
family: tagger
language: uk
model:
  encoder: FacebookAI/xlm-roberta-base
  encoder_config: {hidden_dropout_prob: 0, attention_probs_dropout_prob: 0}
  # Most edits are to punctuation and short words. A rarer word has too few examples for a tag.
  replacements: 200
  insertions: 40
lora:
  rank: 16
  alpha: 32
  modules: ["*.layer.[4-9].*", "*.layer.1[01].*", "predictor.*"]
train: {learning_rate: 8e-4, head_learning_rate: 1e-3, betas: [0.9, 0.98], batch_tokens: 384, warmup: 0.04, decay: 0.8}
stages:
  - steps: 1800
    validations: 0
    data:
      - &ua {corpus: ua_gec, config: gec-only, split: train, part: [0.03, 1], max_tokens: 60, keep: wrong, weight: 0.8, name: UA-GEC train (97%) with errors}
      - {<<: *ua, keep: correct, weight: 0.2, name: UA-GEC train (97%) without errors}
validation:
  tune: end
  sets:
    - {corpus: ua_gec, config: gec-only, split: train, part: [0, 0.03], metrics: {errant: {}}, name: UA-GEC train (3% held out)}
  thresholds:
    threshold: [0.3, 0.4, 0.5, 0.6, 0.7]
test:
  - {task: ua-gec-test}
card:
  summary: XLM-RoBERTa adapted to correct Ukrainian, trained on UA-GEC.
  licence: cc-by-4.0
  limits:
    - It inserts, deletes and replaces punctuation and common words. It has no tags for inflection, so it seldom mends a rare word.
    - It is trained for minutes on a CPU. With more compute, raise `steps`.
