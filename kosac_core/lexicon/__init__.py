"""The lexicon, and the operations that make one lexicon from others."""
