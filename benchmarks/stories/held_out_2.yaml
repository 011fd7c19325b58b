# Model-written, by a model that had not seen the search. Never tune on it.
prose: english_prose
cast:
- the apothecary
- the gravedigger
- the countess
- the minstrel
details:
- by: narrator
  planted: The apothecary holds up a little green vial. "Seven drops will put a grown man to sleep," she says. "Any more, and he will not wake."
  asked: '*I uncork the sleeping draught over the jailer''s cup.* "How much of this am I supposed to use?"'
  answer: Seven drops
  distractors:
  - The apothecary is rinsing vials and standing them upside down to dry.
  - '"I could do with a sleeping draught myself," Luna yawns.'
  - The jailer bangs his cup on the counter until somebody fills it.
- by: narrator
  planted: '"There is a way under the castle wall," the gravedigger says, not looking up from his spade. "Lift the slab on the Pellinore tomb and follow the steps down."'
  asked: '*We slip into the graveyard after dark.* "Okay, which grave has the tunnel?"'
  answer: Pellinore
  distractors:
  - The gravedigger is eating his lunch with his legs dangling in a fresh grave.
  - Sheep have got into the graveyard again.
  - '"Every castle is supposed to have a tunnel," says a mason. "Most of them are drains."'
- by: narrator
  planted: 'As the countess draws off her glove, you glimpse a small tattoo inside her wrist: a scorpion, done in prison ink. She covers it at once.'
  asked: '"That mark on the dead man''s neck. Is it the same one we saw on the countess? What was hers?"'
  answer: scorpion
  distractors:
  - The countess's carriage goes by with its blinds down.
  - A sailor rolls up his sleeve and makes his tattoo dance for the children.
  - The countess has sent back six pairs of gloves this month, the shopgirl says.
- by: narrator
  planted: The minstrel scribbles a line on the back of a ballad sheet. "If you ever need to leave the country, find the Gannet's Luck. Her master owes me his life."
  asked: '*I run along the quay, reading the names on the hulls.* "Which ship did the minstrel tell us to look for?"'
  answer: Gannet
  distractors:
  - The minstrel is singing about a ship that went down with all hands, and nobody is paying him.
  - Three ships lie at the quay, waiting for the wind to turn.
  - The minstrel has broken a string, and asks if you have such a thing about you.
- by: narrator
  planted: Luna will not go a step nearer the lamp. At last she admits, scarlet to the ears, that she has been terrified of moths ever since she was a girl.
  asked: '*I grin at her.* "Oh, so you''re fearless now? Shall I tell everyone what you''re scared of?"'
  answer: moths
  distractors:
  - '"I am not scared," Luna says. "I am being sensible, which looks similar."'
  - A girl is terrified of the geese, and has to be carried past them.
  - The recruiting sergeant wants fearless men, and is getting ploughboys.
- by: player
  planted: '*I shake the moneylender''s hand.* "Ninety crowns, then, paid back in full by harvest. You have my word."'
  asked: '*I see the moneylender''s thugs coming up the street and groan.* "How deep am I in with him again?"'
  answer: Ninety
  distractors:
  - The moneylender has had a new brass plate put on his door.
  - Two thugs are carrying a bed out of a house, while its owner pleads for another week.
  - '"Never shake hands with a moneylender," says the barber. "Not without counting your fingers."'
- by: player
  planted: '"I grew up in Nethercombe. Twelve houses and a duck pond. You won''t find it on any map."'
  asked: The clerk needs my place of birth for the travel papers. My mouth is full, so I wave at Luna to answer for me.
  answer: Nethercombe
  distractors:
  - A clerk is stamping travel papers without reading any of them.
  - '"I grew up over a shop like that," says a woman in the queue.'
  - The town claims to be the birthplace of a saint, and sells bits of him.
- by: player
  planted: '*While nobody is looking, I unpick a seam and sew the sapphire into the brim of my hat.*'
  asked: '"The buyer''s here. Time to get the sapphire out." *I fetch it from its hiding place.*'
  answer: brim
  distractors:
  - A crier announces that the sapphire is still missing, and that the reward has been doubled.
  - '"You will never find a buyer for a stone like that," Luna mutters.'
  - The jeweller has a sapphire in his window, which is certainly glass.
- by: player
  planted: '"Let''s agree on a signal. If I ever start talking about my aunt''s gout, it means we''ve been found out and you run."'
  asked: '*Outside the ballroom, I catch Luna''s arm.* "Before we go in. What''s our signal if things go wrong?"'
  answer: gout
  distractors:
  - The steward gives a signal, and the musicians begin to tune.
  - '"Things always go wrong," Luna says cheerfully. "The trick is to be near a door."'
  - Servants are carrying chairs out of the ballroom.
- by: player
  planted: '*I lay my sword across my knees.* "Everything I know about fighting I got from Ysolde Brannagh. She broke two of my fingers teaching me to parry."'
  asked: '*The duellist lowers his blade and demands to know who trained me.* "Tell him, Luna."'
  answer: Ysolde
  distractors:
  - Two boys are fighting with sticks, and neither has learned to parry.
  - A duellist is offering lessons in the yard, at a penny a bruise.
  - '"Who trained that dog?" Luna demands, rescuing her glove.'
