"""Fields and items, the document's locale, checks and the review decision."""
