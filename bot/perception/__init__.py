"""Reading a message: what its writer feels, and what it does to the persona."""
