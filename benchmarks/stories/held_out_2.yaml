# Model-written, by a model that had not seen the search. Never tune on it.
prose: english_prose
cast:
- the cartographer
- the gravedigger
- the countess
- the beekeeper
details:
- by: narrator
  planted: '"There is one way over the mountains that the patrols don''t know," the cartographer says, tapping a blank corner. "The shepherds call it Skarrow Gap."'
  asked: '"The main road is crawling with soldiers. Let''s take that pass the cartographer told us about. Which one was it?"'
  answer: Skarrow
  distractors:
  - The cartographer has ink on both cuffs, and is redrawing a coastline from memory.
  - Snow has come early to the mountains, and the patrols are grumbling.
  - Soldiers pass along the main road in a column, too footsore to sing.
- by: narrator
  planted: The gravedigger leans close. "I buried the old mayor myself, and he wasn't in that coffin. The lid slipped, see. Nothing but roof slates."
  asked: '"So the mayor is alive! That fits with what the gravedigger saw. What did he say they buried instead?"'
  answer: slates
  distractors:
  - The gravedigger is eating his lunch with his legs dangling in his work.
  - A portrait of the old mayor hangs over the stairs, draped in crape.
  - Two men carry an unvarnished coffin across the yard, arguing about the corners.
- by: narrator
  planted: '"I do not want your money," says the countess. "For your friend''s freedom you will bring me a live albino peacock, and nothing less."'
  asked: '"We can''t go back to the countess empty-handed. Remind me what she asked us for?"'
  answer: peacock
  distractors:
  - The countess has asked for her carriage three times, and sent it away each time.
  - A hunter comes back empty-handed and blames his dog.
  - '"The countess never forgets a favour," Marta says, "so long as it is owed to her."'
- by: narrator
  planted: The bolt catches Luna just under the left collarbone. She snaps off the shaft, white to the lips, and tells you not to fuss.
  asked: '"Sit still, it''s time I changed that dressing." *I get out fresh bandages and check where she was shot.*'
  answer: collarbone
  distractors:
  - Brother Aldous is boiling bandages and hanging them along the fence.
  - A crossbow bolt is still stuck in the gatepost, where somebody shot wide.
  - Luna says that her wound itches, and that she has had worse from a cat.
- by: narrator
  planted: The beekeeper lifts her veil and shows you a small drawing, much folded. "My husband, Tancred. The press gang took him. If you meet him at sea, say that I kept the hives."
  asked: '*I look along the rows of galley prisoners.* "The beekeeper''s husband might be one of these. Who should I ask for?"'
  answer: Tancred
  distractors:
  - The beekeeper walks among her hives with a pot of smoke, humming.
  - A line of prisoners shuffles down toward the galleys.
  - The cook says that her husband went to sea, and that she hopes it keeps him.
- by: player
  planted: '"I''ve never told anyone this. The night our village burned, I was meant to be on watch, and I was off poaching trout."'
  asked: '*I can''t meet the survivor''s eyes.* "You tell him, Luna. Tell him where I really was on the night of the fire."'
  answer: trout
  distractors:
  - Smoke from a burned village hangs on the horizon, two valleys away.
  - The night watch goes by, calling the hour wrongly.
  - A survivor of some old fire sits by the chapel, holding out a bowl.
- by: player
  planted: '*I splash some ale over the bow of our little boat.* "I hereby name you the Saucy Curlew."'
  asked: The harbourmaster wants to know what our boat is called, so I point to the letters on her stern.
  answer: Curlew
  distractors:
  - The harbourmaster is shouting at a boat that has tied up in the wrong place.
  - An upturned boat lies on the shingle, with the paint gone from her stern.
  - Luna bails out the boat with her hat, and calls it several things.
- by: player
  planted: '"Let''s bet on it. If I reach the capital without getting into a fight, you have to shave your eyebrows."'
  asked: '*I stroll in through the gates of the capital, grinning.* "Not one punch thrown. I win, Luna. You remember the stakes?"'
  answer: eyebrows
  distractors:
  - Two carters have a bet on which of their mules will sit down first.
  - '"Everything costs double in the capital," Luna warns you.'
  - A fight breaks out by the gates, and is over after one punch.
- by: player
  planted: '*While nobody is looking, I sew the prince''s signet into the lining of my left mitten.*'
  asked: '"You want proof that the prince sent us? Here." *I get his signet out of its hiding place.*'
  answer: mitten
  distractors:
  - The prince's face is on the new coins, and does not flatter him.
  - A clerk presses a signet into hot wax and blows on it.
  - '"Anyone can say the prince sent them," the guard remarks. "I had three last week."'
- by: player
  planted: '"I grew up in Pellam Sound, gutting herring. You could smell the place a mile out, and I still miss it."'
  asked: '"When this is over, I want to show you my hometown. Bet you''ve forgotten where I''m from."'
  answer: Pellam
  distractors:
  - The courier talks about his hometown until the others drift away.
  - '"I grew up all over," Luna says, and changes the subject.'
  - A woman asks where you are from, but does not wait to hear.
