# Kanemoto and Aso's model. `gec-hub seq2seq compare` runs it under each of their nine conditions.
family: seq2seq
language: ja
unit: char
model:
  checkpoint: retrieva-jp/t5-base-long
  condition: 7'
  max_length: 256
# Their batches of 3, accumulated twice. They name no schedule, so this is the default of the library's Trainer.
train: {epochs: 2, batch_size: 6, accumulation: 2, learning_rate: 1e-4, warmup: 0, decay: 1, validations: 0}
stages:
  - data:
      - {corpus: jwtd, config: v2, split: train}
test:
  - {task: jwtd-test}
  - {task: jwtd-gold}
card:
  summary: A Japanese T5 that corrects typos with the help of readings, trained on JWTD v2.
  licence: cc-by-sa-4.0
  limits:
    - It corrects the typing slips of Wikipedia's editors, not the grammar of learners.
