"""The full census: every board of a grid of up to 64 cells, each held in one word."""
