# In a group, laughter, an "ok", a thanks or a lone emoji gets a reaction in place of a reply.
reactions:
  enabled: true
  repeat_seconds: 120  # for this long, the same kind of message from the same member gets nothing
  per_minute: 3        # in one channel; thanks and hearts are not counted
  # For a persona that lists none of its own, and for a chat that refuses those. The first that works is used.
  # A word stands for any emoji of a Discord server that has it in its name. `{persona}` is the persona's id.
  emoji:
    laughter:        [😂, 🤣, 😁, "{persona}_laugh", "{persona}_lol", "{persona}_happy", lol, lmao, kek, kekw, lul, laugh, haha]
    acknowledgement: [👍, 👌, "{persona}_ok", "{persona}_nod", thumbsup, thumbs_up, nod, nodders]
    cheer:           [🎉, 🔥, "{persona}_cheer", "{persona}_happy", yay, hype, pog, poggers, cheer]
    thanks:          [😊, 🤝, "{persona}_happy", "{persona}_smile", np, salute]
    love:            [😊, 🤝, "{persona}_happy", "{persona}_smile"]
    other:           [👀, "{persona}_eyes", peek]
    fond:            [💛, 🤗, "{persona}_love", "{persona}_hug", "{persona}_happy", hug]  # thanks or a heart, from `happy` up
    cold:            [😐, 🤨, "{persona}_annoyed", "{persona}_angry", unamused, unimpressed]  # anything, from `annoyed` down
