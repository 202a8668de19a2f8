"""Parts of pages that are too long for a page script, or that several pages show."""
