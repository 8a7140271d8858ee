- id: gec-hub
  name: Check grammar and spelling
  description: List the errors in the prose of Markdown, reStructuredText and LaTeX files.
  entry: gec-hub correct --check --format list
  language: python
  files: \.(md|markdown|mdx|rst|tex)$
  require_serial: true
- id: gec-hub-fix
  name: Correct grammar and spelling
  description: Correct the prose of Markdown, reStructuredText and LaTeX files in place.
  entry: gec-hub correct --in-place
  language: python
  files: \.(md|markdown|mdx|rst|tex)$
  require_serial: true
