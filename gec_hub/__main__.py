"""`python -m gec_hub`, which is what `accelerate launch -m gec_hub` and `torchrun -m gec_hub` run."""

from gec_hub.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
