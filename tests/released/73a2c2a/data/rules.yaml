coins:
  welcome: 50

scoring:
  daily_cap: 15
  triggers:
    compliment: [3, 5, 7]

gifts:
  kite: {kind: ordinary, value: 16, price: 5, emoji: 🪁, names: {en: a kite, zh: 风筝}}
  coffee: {price: 1}

overlays:
  small_hours:
    when: {hour: {from: 23, to: 5}, place: dm, valence: {max: 0}}
    set: {tone: calm, length_scale: 0.7}
    instruction: It is very late for them. Keep it soft.
  exam_season:
    when: {keywords: [exam, finals, 考试], emotion: [anxious, help_seeking]}
    instruction: Offer to quiz them.
  fond:
    enabled: false
