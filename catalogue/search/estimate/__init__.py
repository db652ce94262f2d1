"""What a search will take, from a sample of its units."""
