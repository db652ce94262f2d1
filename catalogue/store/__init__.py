"""Schema, opening and upgrading, saving and querying: all the SQL."""
