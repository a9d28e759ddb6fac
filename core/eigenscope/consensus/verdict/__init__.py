"""Is a consensus more than chance, and how wide is its band?"""
