"""The bridges to the Hugging Face libraries."""
