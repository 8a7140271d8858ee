"""Other people's models, from the Hub or a folder: loading them, and running them over text."""
