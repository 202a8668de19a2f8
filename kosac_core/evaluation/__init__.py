"""How well a lexicon, or a choice of settings, labels texts that it has not seen."""
