"""The catalogue, which is slow to import, for the commands that use one."""

import lifecat


def opened(db: str | None) -> "lifecat.Catalogue":
    catalogue = lifecat.Catalogue(db)
    catalogue._warns = False
    return catalogue
