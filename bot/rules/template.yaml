# Your own rules. Each key here overrides the same key in the defaults, and the rest stay as they are.
# A line that starts with # is a comment. To try an example, delete the "# " before each of its lines.

# How much a message moves the score, at intensity 1, 2 and 3.
# scoring:
#   triggers:
#     insult: [-5, -8, -12]
#   daily_cap: 15

# How long after the last offence a cold war ends.
# cold_war:
#   thaw_days: 3

# How to answer an emotion. The length is in characters.
# strategies:
#   curious: {max_length: 600}

# An overlay changes the reply when all of its conditions hold.
# overlays:
#   small_hours:
#     when: {hour: {from: 23, to: 5}, place: dm}
#     set: {tone: calm, length_scale: 0.7}
#     instruction: It is very late for them. Keep it soft.

# A gift of your own.
# gifts:
#   kite: {kind: ordinary, value: 16, price: 3, emoji: 🪁, names: {en: a kite}}
