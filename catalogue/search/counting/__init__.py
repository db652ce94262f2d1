"""Counting boards row by row, without listing them. It shares no search with the censuses.

Each row needs the whole of the one before, so a count is not cut into units like the searches in
`search/table.py`. It runs from start to end, and only its result is stored.
"""
