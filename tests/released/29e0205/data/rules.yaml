# Kinder than the defaults.
coins:
  welcome: 60

vouching:
  every_hours: 48

gifts:
  map: {kind: ordinary, value: 14, price: 4, emoji: 🗺️, names: {en: a map}}
