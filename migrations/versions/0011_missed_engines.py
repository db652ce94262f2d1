"""Fates on the plane that may have missed an engine are dropped, to be worked out again.

A gun or a puffer that was not recognised was counted as exploded, or as having reached the limit.
So fates with no such start are right, and they stay.
"""

import logging

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

KEY = 'rule, topology, "rows", cols, sample, seed'
DOUBTFUL = f"SELECT {KEY} FROM plane_fates WHERE at_limit > 0 OR exploded > 0"


def upgrade() -> None:
    for rule, _, rows, cols, *_ in op.get_bind().execute(sa.text(DOUBTFUL)):
        logging.getLogger("lifecat").warning(
            "An older lifecat may have missed guns and puffers among the starts of %s on the plane "
            "under %r. Run lifecat fates again for them.",
            f"{rows}×{cols}",
            rule,
        )
    for table in ("objects", "starts", "transients", "plane_fates"):
        op.execute(f"DELETE FROM {table} WHERE ({KEY}) IN ({DOUBTFUL})")
