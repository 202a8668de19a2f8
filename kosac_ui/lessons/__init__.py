"""The six lessons: a module each, with a `show` that takes the language of the examples."""
