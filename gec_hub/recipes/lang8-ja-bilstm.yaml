# Not trained by this project: Lang-8 is given out on application.
family: bilstm-detector
language: ja
model: {word_size: 300, character_size: 100}
train: {optimizer: adadelta, learning_rate: 1.0, loss: sum, clip: null, batch_size: 64, warmup: 0, decay: 0}
stages:
  # The paper gives no number of epochs.
  - epochs: 20
    validations: 20
    data:
      - &pairs
        corpus: lang8
        config: raw-ja
        filter: {max_length: 100, max_distance: 7, drop_unchanged: true}
        part: [0.04, 1]
        limit: 72000
validation:
  sets:
    - {<<: *pairs, part: [0, 0.02], limit: 1000, metrics: {detection: {}}}
test:
  - {<<: *pairs, part: [0.02, 0.04], limit: 1000, metrics: {detection: {}}}
card:
  summary: The BiLSTM detector with the settings of Arai (2020), on Japanese Lang-8. Not trained by this project.
  limits:
    - Lang-8 is licensed for research and education, so these weights may not be passed on.
