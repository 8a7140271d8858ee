family: decoder-only
language: en
model:
  checkpoint: HuggingFaceTB/SmolLM2-135M-Instruct
  # A tuned model needs no long instruction, and each step would read it again.
  prompt: "Fix grammar: {text}"
lora: {rank: 16, alpha: 32}
train: {batch_tokens: 640, learning_rate: 1.0e-3, betas: [0.9, 0.98]}
stages:
  # A few minutes on a CPU: about 1,500 sentences.
  - steps: 170
    warmup: 0.05
    decay: 0.7
    validations: 0
    data:
      - &wi {corpus: wi_locness, config: ABC, split: train, keep: wrong, max_tokens: 30, weight: 0.62, name: W&I train with errors}
      - {<<: *wi, keep: correct, weight: 0.08, name: W&I train without errors}
      - {<<: *wi, corpus: fce, config: tokenized, weight: 0.3, name: FCE train with errors}
validation:
  sets:
    - {corpus: conll2013, limit: 250, metrics: {m2: {}}, name: CoNLL-2013 sample}
  thresholds:
    threshold: [0.0, 0.3, 0.4, 0.5, 0.6, 0.7]
test:
  - {task: conll2014}
card:
  summary: SmolLM2-135M-Instruct, tuned briefly to correct learners' English on W&I and FCE.
  limits:
    - Its training data is for non-commercial research only, so these weights may not be passed on.
