"""From tokens and a lexicon to matches and scores, for one sentence or a million."""
