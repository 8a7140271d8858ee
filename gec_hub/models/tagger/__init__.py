"""The edit tagger: keep, delete, insert, replace and inflect, in a few passes (Omelianchuk et al. 2020).

`predictor` corrects, and imports no torch. `family` trains the network of `model`.
"""
