"""Lexicons and corpora on disk: formats, downloads and the workspace."""
