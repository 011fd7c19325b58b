"""Character cards: reading them as people share them, and writing them."""
