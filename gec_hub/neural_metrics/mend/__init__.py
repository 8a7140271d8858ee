"""MEND, our reference-free metric: the errors left, fluency, and whether the meaning was kept."""
