"""The JSON routes. The pages show the same objects, and change things only through these."""
