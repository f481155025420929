"""The BART summariser and expander: download, conversion, inference and result cache."""
