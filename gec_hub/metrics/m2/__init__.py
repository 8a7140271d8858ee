"""MaxMatch (M²; Dahlmeier and Ng 2012), with the official scorer's counts."""
