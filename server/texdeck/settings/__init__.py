"""Options from flags, texdeck.toml, editor settings and the existing deck."""
