"""The rule tagger: text in, spans out, from the lexicon and a few patterns."""
