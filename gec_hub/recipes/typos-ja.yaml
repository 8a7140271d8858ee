# Kanemoto and Aso's comparison at a small scale: a T5 from scratch, on synthetic typos in open text.
family: seq2seq
language: ja
unit: char
model:
  condition: 7'
  network: {d_model: 128, d_kv: 32, num_heads: 4, d_ff: 384, num_layers: 2, num_decoder_layers: 2, dropout_rate: 0}
  merges: 0
  max_length: 40
# Steps and sentences, not minutes or tokens, so that every condition gets the same.
train: {steps: 4000, batch_size: 16, learning_rate: 2e-3, betas: [0.9, 0.98], warmup: 0.02, decay: 0.6, validations: 0}
stages:
  - data:
      - &jaquad
        text: ja/mono/jaquad_contexts.txt
        name: JaQuAD's Wikipedia paragraphs
        licence: CC BY-SA
        min_tokens: 10
        max_tokens: 30
        part: [0.15, 1.0]
        noise: {rate: 0.06, clean: 0.1}
      - {<<: *jaquad, text: ja/mono/jsquad_contexts.txt, name: JSQuAD's Wikipedia paragraphs}
      - {<<: *jaquad, text: ja/mono/kyoto_wiki_sentences.txt, name: Wikipedia's Kyoto articles (NICT), limit: 20000}
validation:
  sets:
    # At this rate a sentence gets one typo, as in JWTD.
    - {<<: *jaquad, name: synthetic development, part: [0.0, 0.05], noise: &one {rate: 0.001, clean: 0}, metrics: {char_f: {}}}
  thresholds:
    threshold: [0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
test:
  - <<: *jaquad
    name: synthetic test
    part: [0.05, 0.15]
    noise: *one
    metrics: &typos {char_f: {}, gleu: {unit: char, nfkc: true}}
  - {corpus: jwtd, split: test, metrics: *typos}
  - {corpus: jwtd, split: gold, metrics: *typos}
  - {corpus: jwtd, split: train, limit: 60, metrics: *typos}
  - {text: ja/mono/ud_gsd.txt, name: UD Japanese GSD, metrics: {sentence_detection: {}}}
card:
  summary: A small T5 that corrects Japanese typos, trained from scratch on synthetic typos in Wikipedia text.
  licence: cc-by-sa-4.0
  limits:
    - It has seen no real typo, and too little text to know rare words.
