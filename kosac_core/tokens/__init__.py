"""From texts to tokens: the only slow step, done once per corpus."""
