"""What `make python` packs."""
