"""From a system's output as it comes, to one plain answer for each source. No gold is ever consulted.

Most files are plain lines, so `reading` and `wrapping` import the other modules only for one that may not be.
"""
