"""Pseudonyms. Each is derived from the person's id, so it can be searched for."""

# The lists' lengths share no factor, so every pair is used before any repeats.
COLOURS = (
    "Amber", "Indigo", "Coral", "Jade", "Silver", "Russet", "Lilac", "Teal", "Saffron", "Slate", "Ruby",
    "Misty", "Olive", "Cobalt", "Ivory", "Maple", "Violet", "Copper", "Azure", "Hazel", "Scarlet", "Mossy",
    "Golden", "Plum", "Frosty", "Sandy", "Cedar", "Pearl", "Dusky", "Minty", "Auburn",
)  # fmt: skip
ANIMALS = (
    "Heron", "Otter", "Lynx", "Finch", "Badger", "Gecko", "Puffin", "Marten", "Ibis", "Panda", "Wren",
    "Tapir", "Seal", "Falcon", "Koala", "Newt", "Bison", "Robin", "Lemur", "Crane", "Fox", "Moth", "Orca",
    "Hare", "Kestrel", "Alpaca", "Dove", "Ermine", "Gazelle", "Magpie", "Turtle", "Owl", "Beaver", "Swift",
    "Ocelot", "Plover", "Elk",
)  # fmt: skip


def pseudonym(person_id: int) -> str:
    return f"{COLOURS[person_id % len(COLOURS)]} {ANIMALS[person_id % len(ANIMALS)]}"


def numbered_pseudonym(person_id: int) -> str:
    """What `/why` gives a member to quote, and the dashboard shows. It is the same in every language."""
    return f"{pseudonym(person_id)} #{person_id}"
