# In a group, a persona takes the next message of someone whom it has just answered without being named again.
follow_ups:
  seconds: 90  # from the delivery of its reply; with 0, only until then
