"""How the bundled `reviews` lexicon is learned. data/README.md describes the method."""
