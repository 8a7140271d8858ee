family: seq2seq
language: zh
unit: char
model:
  checkpoint: fnlp/bart-base-chinese
train: {epochs: 2, batch_tokens: 4096, learning_rate: 5e-5, weight_decay: 0.01}
stages:
  - data:
      - {corpus: nlpcc2018, split: train, filter: {drop_unchanged: true, deduplicate: true}}
validation:
  sets:
    - {corpus: mucgec, split: validation, metrics: {char_f: {beta: 0.5}}}
  thresholds:
    threshold: [0.0, 0.3, 0.4, 0.5, 0.6, 0.7]
test:
  - {task: nlpcc2018}
card:
  summary: Chinese BART, fine-tuned to correct learners' Chinese on NLPCC-2018.
  limits:
    - Its training data comes from Lang-8 and states no terms, so these weights may not be passed on.
