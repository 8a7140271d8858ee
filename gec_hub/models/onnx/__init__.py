"""Prediction through ONNX Runtime, from the graph of the model's own torch network.

`export` needs torch, and writes a graph whose weights are inputs. The rest needs none. On first use,
`weights` finds those in the model's files and its base's, `prepare` and `quantise` make a whole model of
them, and `cache` keeps it. `network` runs that.
"""
