# Pre-training for unmt-dae-en and unmt-bt-en, which look for it in the folder unmt-mlm-en.
family: unmt
language: en
model:
  objective: masked_lm
  merges: 8000
  truecase: true
train: {steps: 3100, batch_tokens: 1024, learning_rate: 1e-3, betas: [0.9, 0.98], validations: 0}
stages:
  - data:
      # From `gec-hub smt comparable`.
      - {text: pseudo-learner.en.txt, wrong: true, min_tokens: 3, max_tokens: 80, weight: 1}
      - {text: en/mono/wmt-news.en.txt, name: WMT news, min_tokens: 3, max_tokens: 80, weight: 1}
card:
  summary: A masked language model of correct and pseudo-learner English, from which UNMT starts.
