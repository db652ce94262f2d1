"""From a cycle to a pattern: canonical form, id, name, parts, properties, and their wording."""
