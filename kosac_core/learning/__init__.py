"""From labelled tokens to a lexicon."""
