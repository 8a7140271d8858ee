"""ChERRANT at character level (Zhang et al. 2022): the scorer of MuCGEC."""
