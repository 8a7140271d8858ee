# Pre-training for unmt-dae-zh and unmt-bt-zh, which look for it in the folder unmt-mlm-zh.
family: unmt
language: zh
unit: char
model:
  objective: masked_lm
  merges: 1000
train: {steps: 3300, batch_tokens: 1024, learning_rate: 1e-3, betas: [0.9, 0.98], validations: 0}
stages:
  - data:
      # Noised text stands in for translations.
      - {text: pseudo-learner.zh.txt, wrong: true, min_tokens: 3, max_tokens: 80}
      - {text: zh/mono/cmrc2018_contexts.zh-Hans.txt, name: CMRC 2018's paragraphs, licence: CC BY-SA, min_tokens: 3, max_tokens: 80}
card:
  summary: A masked language model of correct and pseudo-learner Chinese, from which UNMT starts.
