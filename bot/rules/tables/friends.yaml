vouching:
  enabled: true
  # What the voucher needs, and pays.
  min_score: 50
  min_intimacy: 2
  every_hours: 20  # between one person's vouches, with any persona
  days_after_linking: 5  # or unlinking, before an account may vouch
  cost: 10
  # What a grudge gains from one vouch, and from all of them.
  points: 8
  max_points: 24
  # What a cold war loses to one vouch, and to all of them.
  hours: 24
  max_hours: 72
  wait_left_hours: 24  # no vouch brings the thaw closer than this

board:
  size: 10
  min_score: 20  # or the persona's baseline, if that is higher
  absent_days: 30  # without a word to the bot in that server, after which a member is hidden until the next
