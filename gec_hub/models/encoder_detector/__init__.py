"""The detection head on any Hub encoder."""
