"""Builds what the package bundles: the local reader and the fonts. It is not installed."""
