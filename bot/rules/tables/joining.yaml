# When a persona speaks uninvited, in a channel with `/channel chatty`.
joining:
  levels:
    # gap_minutes is between remarks. It is silent while personas have written more than `share` of the talk.
    low:    {per_hour: 2, gap_minutes: 20, share: 0.05, question_seconds: 60}
    medium: {per_hour: 4, gap_minutes: 8,  share: 0.1,  question_seconds: 45}
    high:   {per_hour: 8, gap_minutes: 3,  share: 0.2,  question_seconds: 30}
  share_minutes: 30
  pause_seconds: 8  # before a remark on an interest, since the line may be only half of a thought
  stale_seconds: 90  # after a remark was due
  moved_on_lines: 3  # this many later lines, and the talk has moved on
  after_reply_seconds: 120
  exchange_turns: 3  # A, B, A is two people's exchange
  exchange_seconds: 120  # the longest silence within one
  lowest_score: -19  # toward the speaker
  fond_score: 50  # from here up, the gap is scaled by fond_gap
  fond_gap: 0.75
  ignored_gap: 1.5  # each remark in a row that nobody takes up scales the gap by this
  most_ignored: 4
  reaction_seconds: 180  # for this long after a remark, a call takes it up, and a bare "hush" is meant for it
  keep_out_minutes: {aside: 0.5, quarrel: 20, grief: 30, crisis: 120, hush: 60}
