format: 1
title: gec_hub leaderboard
description: Published systems and gec_hub's own, each scored from its output with the benchmark's official metric.
submit_to: Add it to the `leaderboard/` folder of gec_hub's repository, as the README there shows, and open a pull request.
test_sets:
  conll2014: {task: conll2014, public_breakdown: true}
  wi-dev: {task: wi-dev, public_breakdown: true}
  jfleg-test: {task: jfleg-test, public_breakdown: true}
  jfleg-dev: {task: jfleg-dev, public_breakdown: true}
  fce-detection: {task: fce-detection, public_breakdown: true}
tracks:
  conll2014:
    title: CoNLL-2014
    description: The twelve submissions of 2014, seven recent systems from grammarly/pillars-of-gec, and our own.
    test_set: conll2014
    quoted:
    - {system: Supervised NMT (Lang-8), precision: 53.11, recall: 26.47, value: 44.21, source: &thesis "Katsumata (2020), master's thesis, table 4.2"}
    - {system: Supervised SMT (Lang-8), precision: 43.02, recall: 33.18, value: 40.61, source: *thesis}
    - {system: "Unsupervised SMT (forward, iteration 1)", precision: 25.92, recall: 32.65, value: 27.04, source: *thesis}
  wi-dev:
    title: W&I dev
    description: Levels A to C of the BEA-2019 development set. Without LOCNESS, these are not BEA-2019 dev scores.
    test_set: wi-dev
  jfleg-test:
    title: JFLEG test
    test_set: jfleg-test
    quoted:
    - {system: Supervised SMT (Lang-8), value: 55.93, source: *thesis}
    - {system: Supervised NMT (Lang-8), value: 54.04, source: *thesis}
    - {system: "Unsupervised SMT (forward, iteration 1)", value: 50.65, source: *thesis}
  jfleg-dev:
    title: JFLEG dev
    test_set: jfleg-dev
  fce-detection:
    title: FCE detection
    description: Which tokens of the FCE development set are wrong.
    test_set: fce-detection
