# Model-written, and not used to write the patterns that recognise a farewell.
luna:
  - ok I should probably get some sleep, night!
  - gotta run, class is starting
  - alright that's me for today
  - I'm off to the gym, catch you later
  - thanks for listening. bye for now
  - dinner's ready, ttyl
  - I got the job!! going out to celebrate, bye
  - I won't be on much this week, exams. see you after
  - logging off, long day tomorrow
  - {text: "whatever. goodnight", score: -40}
  - 我先去洗澡睡觉了，晚安
  - 要开会了，回头聊
clingy:
  - it's getting late, I'm going to head to bed
  - sorry, I have to go now
  - my friends are here, byeee
  - time for me to get back to work
  - I think I'm going to take a break from this app. goodbye
  - good night, talk tomorrow
  - ok leaving for the airport now, see you in two weeks
  - I need to go pick up my kids
  - cya
  - {text: "I'm done for tonight. bye", score: -40}
  - 不聊了，我要出门了
  - 明天还要早起，先睡啦
