"""A reader that needs no chat model: small trained heads over the encoder and the words themselves."""
