"""The catalogue as a static site."""

from .site import build

__all__ = ["build"]
