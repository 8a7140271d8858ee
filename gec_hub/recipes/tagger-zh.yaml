# A Chinese corrector for both scripts, from real fixes to open documentation and synthetic errors in open text.
family: tagger
language: zh
unit: char
model:
  encoder: google-bert/bert-base-chinese
  encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
  alike: true
  replacements: 60
  insertions: 200
  vocabulary_sentences: 16000
  # This masked LM predicts whole characters, so it can be trusted more than one of subwords.
  offsets: {trust: 0.6, replacement: -5.0, replacement_slope: 0.3}
lora:
  rank: 32
  alpha: 48
  modules: ["*.layer.[4-9].*", "*.layer.1[01].*", "predictor.*"]
  save_dtype: float16
train:
  batch_tokens: 512
  learning_rate: 5.0e-4
  head_learning_rate: 7.0e-4
  betas: [0.9, 0.98]
  validations: 0
stages:
  - name: dense
    steps: 5000
    warmup: 0.03
    decay: 0.0
    data:
      - &fixes {corpus: "doc_fixes:zh:train", max_tokens: 100, weight: 0.02}
      - &published
        corpus: doc_fixes:zh-published:train
        max_tokens: 80
        noise: &dense {kind: native, rate: 0.075, clean: 0.05}
        weight: 0.43
      - &stories
        text: zh/mono/cmrc2019_stories.zh-Hans.txt
        name: CMRC 2019's stories
        licence: CC BY-SA 4.0
        min_tokens: 5
        max_tokens: 64
        noise: *dense
        weight: 0.3
      - &wikipedia {<<: *stories, text: zh/mono/cmrc2018_contexts.zh-Hans.txt, name: CMRC 2018's Wikipedia paragraphs, weight: 0.1}
      - &traditional
        <<: *stories
        text: zh/mono/drcd_contexts.zh-Hant.txt
        name: DRCD's Wikipedia paragraphs
        licence: CC BY-SA 3.0
        noise: {rate: 0.06, clean: 0.05}
        weight: 0.15
  - name: sparse
    steps: 4000
    warmup: 0.01
    decay: 0.99
    data:
      - {<<: *fixes, weight: 0.06}
      - {<<: *published, noise: &sparse {kind: native, rate: 0.025, clean: 0.35}, weight: 0.52}
      - {<<: *stories, noise: *sparse, weight: 0.25}
      - {<<: *wikipedia, noise: *sparse, weight: 0.08}
      - {<<: *traditional, noise: {rate: 0.025, clean: 0.35}, weight: 0.09}
inference_precision: int8
validation:
  tune: end
  sets:
    - {task: doc-fixes-zh-dev}
    - {task: published-zh-dev, at_most: 0.02}
    - {corpus: "sighan2015:official:train", limit: 600, corrected: true, metrics: {sighan: {variant: strict}}, name: SIGHAN-2015 train (600)}
  thresholds:
    threshold: [0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9]
test:
  - {task: doc-fixes-zh-test}
  - {task: published-zh-test}
  - {task: sighan2015, metrics: {sighan: {variant: strict}}}
  - {task: mucgec-dev}
card:
  summary: Corrects wrong, missing, extra and swapped characters in simplified and traditional Chinese.
  licence: cc-by-sa-4.0
  limits:
    - SIGHAN's training essays served only as development data, for the threshold.
    - It makes local edits, and does not rephrase a learner's sentence.
