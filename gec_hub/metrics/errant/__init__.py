"""ERRANT (Bryant et al. 2017): edit extraction and span-based comparison."""
