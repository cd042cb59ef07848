"""Packs the bindings for each registry, with Python's standard library alone. The Makefile runs this."""
