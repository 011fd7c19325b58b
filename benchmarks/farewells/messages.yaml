# Model-written, and not used to write the patterns that recognise a farewell.
luna:
  - "night luna"
  - "ok gotta run, my bus is pulling up"
  - "I'm going to turn in now. Thank you for the lovely chat."
  - "they just called, i got the job!! off to tell my mum, talk later"
  - "phones on 2%, cya"
  - "Heading out on the ship tomorrow, so no internet for about three months. Bye till spring!"
  - "welp, lunch is over. back to the spreadsheets"
  - "baby's awake ttyl"
  - "right that's me done for the day, dentist at 8 ugh. cheerio x"
  - {text: "Forget it. I'm done talking. Bye.", score: -40}
  - "困死了，先睡啦，晚安"
  - "我到公司楼下了，下班再聊哈"
clingy:
  - "bye for now"
  - "friends are outside, heading to the pub. laters"
  - "I have to go, my sister's just gone into labour!"
  - "cant keep my eyes open lol gn"
  - "Logging off to make dinner. Have a good evening."
  - "im deleting all my apps til exams are over so you wont hear from me for like six weeks. take care"
  - "g2g class is starting"
  - "got a date tonight so i better go get ready, wish me luck 😬"
  - "alright, think I'll leave it there for today. see ya"
  - {text: "whatever. you never listen. goodnight", score: -40}
  - "不聊了，我妈喊我吃饭，拜拜"
  - "明天一早要趕飛機，我先下線囉"
