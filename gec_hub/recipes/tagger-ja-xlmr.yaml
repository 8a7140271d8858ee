# A Japanese corrector that reads XLM-RoBERTa's own subwords, from real fixes to open documentation and synthetic typos.
family: tagger
language: ja
unit: char
model:
  encoder: FacebookAI/xlm-roberta-base
  encoder_config: {hidden_dropout_prob: 0.0, attention_probs_dropout_prob: 0.0}
  alike: true
  replacements: 200
  insertions: 250
  vocabulary_sentences: 16000
  offsets: {replacement: -5.0}
lora:
  rank: 24
  alpha: 40
  modules: ["*.layer.[3-9].*", "*.layer.1[01].*", "predictor.*"]
  save_dtype: float16
train:
  batch_tokens: 448
  learning_rate: 6.0e-4
  head_learning_rate: 1.0e-3
  betas: [0.9, 0.98]
  validations: 0
stages:
  - name: dense
    steps: 7000
    warmup: 0.03
    decay: 0.0
    data:
      - &fixes {corpus: "doc_fixes:ja:train", max_tokens: 110, weight: 0.015}
      - &published
        corpus: doc_fixes:ja-published:train
        max_tokens: 90
        noise: &dense {kind: native, rate: 0.06, clean: 0.05}
        weight: 0.585
      - &jaquad
        text: ja/mono/jaquad_contexts.txt
        name: JaQuAD's Wikipedia paragraphs
        licence: CC BY-SA
        min_tokens: 8
        max_tokens: 80
        noise: *dense
        weight: 0.4
  - name: sparse
    steps: 5000
    warmup: 0.01
    decay: 0.99
    data:
      - {<<: *fixes, weight: 0.04}
      - {<<: *published, noise: &sparse {kind: native, rate: 0.02, clean: 0.3}, weight: 0.6}
      - {<<: *jaquad, noise: *sparse, weight: 0.36}
ngrams:
  most: 3200000
  data:
    - {corpus: "doc_fixes:ja-published:train"}
    - &whole {text: ja/mono/jaquad_contexts.txt, name: JaQuAD's Wikipedia paragraphs, licence: CC BY-SA, min_tokens: 5, max_tokens: 200}
    - {<<: *whole, text: ja/mono/jsquad_contexts.txt, name: JSQuAD's Wikipedia paragraphs}
    - {<<: *whole, text: ja/mono/kyoto_wiki_sentences.txt, name: Wikipedia's Kyoto articles (NICT)}
  fit:
    - {corpus: "doc_fixes:ja:validation"}
    - {corpus: "doc_fixes:ja-published:validation", limit: 600}
inference_precision: int8
validation:
  tune: end
  sets:
    - {task: doc-fixes-ja-dev}
    - {task: published-ja-dev, at_most: 0.02}
  thresholds:
    threshold: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
test:
  - {task: doc-fixes-ja-test}
  - {task: published-ja-test}
  - {corpus: "jwtd:test", metrics: &typos {char_f: {}, gleu: {unit: char, nfkc: true}}}
  - {corpus: "jwtd:gold", metrics: *typos}
  - {corpus: "jwtd:train", limit: 60, metrics: *typos}
  - {corpus: teacher_corpus, limit: 1000, metrics: {char_f: {}}}
card:
  summary: Corrects Japanese typos, wrong conversions and particles.
  licence: cc-by-sa-4.0
  limits:
    - It makes local edits, and does not rephrase a learner's sentence.
