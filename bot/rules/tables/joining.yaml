# When a persona speaks uninvited, in a channel with `/channel chatty`.
joining:
  levels:
    # gap_minutes is between remarks. It is silent while personas have written more than `share` of the talk.
    # `waits` says what draws a remark, and for how many seconds people may answer or console first. null: never.
    low:
      per_hour: 2
      gap_minutes: 20
      share: 0.05
      waits: {question: 60, cheerful_interest: 30}
    medium:
      per_hour: 4
      gap_minutes: 8
      share: 0.1
      waits: {question: 45, advice: 45, cheerful_interest: 20, interest: 45}
    high:
      per_hour: 8
      gap_minutes: 3
      share: 0.2
      waits: {question: 30, advice: 30, cheerful_interest: 15, interest: 30, good_news: 15}
  share_minutes: 30
  share_lines: 20  # a quieter room counts as having this many, or one reply would use up the share
  stale_seconds: 90  # after a remark was due
  moved_on_lines: 3  # this many later lines by others, and the talk has moved on
  after_reply_seconds: 60
  exchange_turns: 3  # A, B, A is an exchange if any of it is personal
  exchange_seconds: 120  # the longest silence within one
  lowest_score: -19  # toward the speaker
  fond_score: 50  # from here up, the gap is scaled by fond_gap
  fond_gap: 0.75
  ignored_gap: 1.5  # each remark in a row that nobody takes up scales the gap by this
  most_ignored: 4
  reaction_seconds: 180  # for this long after a remark, a call takes it up, and a bare "hush" is meant for it
  keep_out_minutes: {unheard: 0.25, gloom: 3, quarrel: 20, grief: 30, crisis: 120, hush: 60}
