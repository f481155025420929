"""Lets `python -m texdeck` stand for the `texdeck` command."""

from texdeck.cli.main import main

raise SystemExit(main())
