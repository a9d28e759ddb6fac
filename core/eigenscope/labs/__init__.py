"""The labs: each is a package with a declaration, `LAB`, and a `stages` module that computes."""
