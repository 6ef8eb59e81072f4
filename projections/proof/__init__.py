"""Checking one entry: the evidence that it takes, and what that evidence shows.

`clients/web/proof/` works out the same answer in the browser, word for word.
"""
