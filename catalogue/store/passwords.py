"""Keeping passwords out of messages."""

import re


def without_passwords(text: str) -> str:
    """A message with the password of anything like a database URL blanked."""
    text = re.sub(r"(:/+[^:/@\s]*:).*@", r"\1***@", text)
    return re.sub(r"(?i)(password=)[^\s&]+", r"\1***", text)
