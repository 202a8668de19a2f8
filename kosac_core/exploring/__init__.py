"""Questions asked of a lexicon and of the texts behind it."""
