"""From labelled tokens to a lexicon, and how well it does."""
