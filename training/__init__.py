"""Builds what the package bundles: the local reader, the fonts and the portraits. It is not installed."""
