# What a persona says when its own file has no line for the occasion. These must suit any character.
lines:
  en:
    greeting: Hello, I'm {{char}}. What's on your mind?
    fallback:
      - Sorry, I lost my words for a moment. Could you say that again?
      - Something went wrong on my side. Please try me again in a moment.
    crisis: >-
      I'm really glad you told me. That sounds so painful, and you deserve support from someone who can be
      with you right now. Could you reach out to a person you trust, or to a helpline? We can keep talking too.
    boundary:
      - No, I won't go there. Let's talk about something else.
      - That crosses a line for me. Please change the subject.
    confusion:
      - I didn't follow that. Could you put it another way?
      - You've lost me. What did you mean?
    cool: [I see., Noted.]
    cold_war: [I don't feel like talking right now., Not now.]
    apology_hint: I hear your apology, and it counts for something. A proper one would mend this.
    gift_loved: Oh, this is just right. Thank you!
    gift_liked: That's kind of you. Thank you.
    gift_cold: Thank you. I'm still upset, though.
    gift_too_soon: I'm not ready to read that yet. Give me a little time.
    forgiven: Thank you. I forgive you. Let's start again.
    vouch: That is good of you. I'm a little less upset with them now.
    vouch_cold: I'm not ready to make up with them. For your sake, it will be sooner.
    appeal: I took that the wrong way. No hard feelings.
    appeal_cold: I misread that one. I'm still upset about the rest.
    hand_off:
      - "{{other}} is the better one to answer this. Over to {{other}}."
      - "I'll pass this to {{other}}."
    cannot_see: I can't see pictures here. Would you describe it?
    cannot_hear: I can't listen to audio here. Would you type it?
    picture_too_large: That picture is too large for me to open. Could you send a smaller one?
    voice_too_long: That voice note is too long for me. Could you send one under two minutes?
    concern: "That sounds like a lot. Just checking, though: are you okay?"
    farewell: [Take care of yourself., Goodbye. Take care.]
    checkin: Things sounded hard when we last talked. How are you doing? No need to reply.
    mood_shift: I've cooled off. We can talk whenever you like.
    mood_loving: I'm very fond of you.
    mood_happy: I really enjoy talking with you.
    mood_content: We're getting along well.
    mood_neutral: I'm still making up my mind about you.
    mood_annoyed: I'm a little put out.
    mood_angry: I'm angry about how that went.
    mood_furious: I'm very angry right now.
    mood_cold_war: I'm keeping my distance for now.
  zh:
    greeting: 你好，我是{{char}}。想聊点什么？
    fallback:
      - 抱歉，我刚才卡住了。能再说一遍吗？
      - 我这边出了点问题，过一会儿再试试吧。
    crisis: 谢谢你愿意告诉我。听起来你真的很痛苦，这些不该由你一个人扛。现在能联系一位信任的人，或者打个求助热线吗？我们也可以接着聊。
    boundary: [不行，这个我不聊。换个话题吧。, 这越界了，请换个话题。]
    confusion: [我没听明白，能换个说法吗？, 我有点糊涂了，你的意思是？]
    cool: [这样啊。, 知道了。]
    cold_war: [我现在不想说话。, 现在不想聊。]
    apology_hint: 你的道歉我听到了。再正式一点，这事就能过去。
    gift_loved: 啊，正合我心意，谢谢你！
    gift_liked: 你有心了，谢谢。
    gift_cold: 谢谢。不过我还没消气。
    gift_too_soon: 我现在还不想看，给我一点时间。
    forgiven: 谢谢，我原谅你了。我们重新开始吧。
    vouch: 你有心了，我没那么生气了。
    vouch_cold: 我还不想和好。看在你的份上，会早一些。
    appeal: 是我误会了，那句话不算数。
    appeal_cold: 那一句是我误会了。不过别的事，我还没消气。
    hand_off:
      - "这件事{{other}}更合适，我请{{other}}来回答。"
      - "这个我转给{{other}}。"
    cannot_see: 我在这里看不了图片，能描述一下吗？
    cannot_hear: 我在这里听不了语音，能打字告诉我吗？
    picture_too_large: 这张图片太大了，我打不开。能发一张小一点的吗？
    voice_too_long: 这条语音太长了。能发一条两分钟以内的吗？
    concern: 听起来挺不容易的。不过还是想问一句，你还好吗？
    farewell: [照顾好自己。, 再见，保重。]
    checkin: 上次聊天时你好像不太好受，现在怎么样了？不回也没关系。
    mood_shift: 我气消了。想聊的时候随时来。
    mood_loving: 你是我很珍惜的朋友。
    mood_happy: 和你聊天真的很开心。
    mood_content: 我们处得挺好的。
    mood_neutral: 我还在慢慢了解你。
    mood_annoyed: 我有点不高兴。
    mood_angry: 之前的事让我生气了。
    mood_furious: 我现在非常生气。
    mood_cold_war: 我暂时想保持距离。
