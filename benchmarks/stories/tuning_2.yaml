# Model-written. The story search was tuned on these details.
prose: english_prose
cast: [the astronomer, the beggar, the duke, the midwife]
details:
  - by: narrator
    planted: The astronomer taps her chart. The comet will return on the eleventh night of Frostmonth, she says, and not an hour sooner.
    asked: '*I squint up at the sky.* "When is that comet supposed to come back?"'
    answer: Frostmonth
    distractors:
      - A preacher is telling the crowd that the comet means the end of the world.
      - The astronomer squints at the sky and says that it will rain.
      - Children have chalked a comet on the wall.
  - by: narrator
    planted: When the masked rider raises his arm, you see a tattoo of two crossed herrings on his wrist.
    asked: "*I grab the prisoner's arm and push back his sleeve, looking for the mark we saw on the masked rider.*"
    answer: herrings
    distractors:
      - Masks hang in rows at a stall, ready for the festival.
      - A rider goes by at a gallop, leaving marks in the mud.
      - A prisoner waves one arm through the bars of the gaol.
  - by: narrator
    planted: '"Behind the third wine cask there is a tunnel," the beggar wheezes. "It comes out inside the castle."'
    asked: '"The gates are shut. Didn''t someone tell us about another way into the castle?"'
    answer: wine cask
    distractors:
      - The castle gates are shut at dusk, and opened when the porter wakes.
      - From here the castle looks small enough to put in a pocket.
      - '"There must be another way," Luna says, frowning at the mud.'
  - by: narrator
    planted: The duke, it turns out, cannot eat walnuts. A single one makes his throat close.
    asked: I'm planning the menu for the duke's feast. Is there anything he mustn't be served?
    answer: walnuts
    distractors:
      - The duke's last feast went on for three days, and the poor were served the bones.
      - A menu is chalked over the bar, with most of it rubbed out.
      - The duke has plans for a new road, which nobody wants.
  - by: narrator
    planted: '*Luna looks away.* "I grew up in Saltcombe, above a chandler''s shop. I have never been back."'
    asked: '*I poke at the embers.* "When this is over, let''s visit your home town. Where was it again?"'
    answer: Saltcombe
    distractors:
      - Everyone in this town seems to be on the way home.
      - Luna pokes the embers and says that she hates visiting people.
      - The midwife grew up here, and knows every back lane.
  - by: player
    planted: "*I sign the register as Tobias Quill, a wool merchant, since my own name is too dangerous.*"
    asked: The sergeant wants to know who I am. I give him the same false name that I used before.
    answer: Tobias
    distractors:
      - The sergeant is taking names at the gate, and spelling most of them wrong.
      - The coin is false, and the cook bites it to prove it.
      - '"I used to know his name," says the beggar.'
  - by: player
    planted: '"Forty-two crowns," I tell the moneylender. "You''ll have it all back by spring."'
    asked: '*I empty my purse onto the table.* "How much do I still owe the moneylender?"'
    answer: Forty-two
    distractors:
      - The moneylender's shutters are closed, and someone has thrown an egg at them.
      - '"Never owe a moneylender anything," the midwife advises.'
      - An empty purse lies in the gutter.
  - by: player
    planted: "*Before we leave, I sew my mother's pearl into the hem of my left glove.*"
    asked: They've taken our bags and our money, but not everything. I feel for what I stitched away at the start.
    answer: pearl
    distractors:
      - A tailor sits in his window, stitching by the last of the light.
      - Thieves have taken the courier's bags, and his money too.
      - Luna sews up a tear in her cloak, badly.
  - by: player
    planted: '"If we get separated, we meet at the statue of the weeping giant. Agreed?"'
    asked: "*I've lost Luna in the crowd. I head for our meeting place.*"
    answer: weeping giant
    distractors:
      - The elders are meeting in the usual place, and the crowd waits outside.
      - A lost child is handed over the heads of the crowd.
      - Two roads meet here, and separate again at the ford.
  - by: player
    planted: I admit that I deserted from the Ninth Lancers, the night before the battle.
    asked: '*The old soldier eyes my boots and asks which regiment I served in.* I tell him the truth.'
    answer: Lancers
    distractors:
      - An old soldier is begging by the gate, still in the coat of his regiment.
      - The square is deserted, as if before a battle.
      - '"To tell the truth, I never served anyone but myself," says the pedlar.'
