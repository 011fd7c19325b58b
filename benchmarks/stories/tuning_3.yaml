# Model-written. The story search was tuned on these details.
prose: english_prose
cast:
- the falconer
- the midwife
- the tax collector
- the glassblower
details:
- by: narrator
  planted: The falconer lifts her glove, and the hooded bird shifts its feet. "This is Vesper. She has taken two fingers off better men than you."
  asked: '*I hold out a scrap of meat.* "Here, girl. Sorry, what did the falconer say her bird was called?"'
  answer: Vesper
  distractors:
  - The falconer is out in the meadow, swinging a lure at an empty sky.
  - A bird has got into the rafters, and the cook goes after it with a broom.
  - '"That bird eats better meat than I do," the guard says, nodding at the falconer.'
- by: narrator
  planted: The midwife checks that the shutters are closed before she speaks. "The duke's heir is no child of his. The boy was fathered by the dancing master."
  asked: '*I wait until we are alone with the duchess.* "We know who your son''s real father is, my lady. Tell her, Luna."'
  answer: dancing master
  distractors:
  - The duchess rides by in a closed carriage, her son asleep against her arm.
  - The midwife hurries past with her bag, on her way to somebody's twins.
  - '"The duke spoils that boy," says Marta. "Any father would, with only the one."'
- by: narrator
  planted: The tax collector runs a finger down his column. "With the fine, you owe the crown forty-seven florins, and I shall expect every one."
  asked: '"Let''s get the tax collector off our backs." *I empty my winnings onto the table.* "How much did he want from us?"'
  answer: forty-seven
  distractors:
  - The tax collector is eating alone, and the tables around him have emptied.
  - '"Everybody owes the crown something," the pedlar says. "The trick is to keep moving."'
  - A carter scoops his winnings off the table and leaves before anyone can object.
- by: narrator
  planted: '"If you ever need to lie low, go to my cousin in Quillhaven," says the glassblower. "She keeps a room over her shop and asks no questions."'
  asked: '"They''ve put our faces on posters. Didn''t the glassblower have family somewhere who would take us in? Where was that?"'
  answer: Quillhaven
  distractors:
  - The glassblower turns a glowing bulb on his pipe, too busy to look up.
  - Someone has pasted posters along the wall, and the damp is already peeling them off.
  - The courier has a cousin in every town, and complains about each of them.
- by: narrator
  planted: Luna sniffs the dead envoy's cup and sets it down fast. "Foxglove," she says. "Enough to stop an ox's heart."
  asked: '*I turn to the magistrate.* "The envoy was murdered, sir, and my friend can tell you exactly which poison was used."'
  answer: Foxglove
  distractors:
  - The envoy's servants are packing his trunks, and will speak to nobody.
  - The cook has put down poison for the rats, and warns everyone about it twice.
  - The magistrate is said to be at lunch, murder or no murder.
- by: player
  planted: '"Before all this I was apprenticed to a bookbinder. Six years, and then I ran off in the night."'
  asked: '"We need honest work for the winter. I could always go back to my old trade, couldn''t I?"'
  answer: bookbinder
  distractors:
  - An apprentice sweeps the step, yawning, while his master shouts from inside.
  - '"Trade is bad," says the pedlar, "and it will be worse by winter."'
  - Luna says that she tried honest work once and did not care for it.
- by: player
  planted: '*I slide my mother''s garnet earrings across the counter and take the pawnbroker''s ticket without looking at him.*'
  asked: Now that we've been paid, I head straight to the pawnshop to buy back what I left there.
  answer: garnet
  distractors:
  - The pawnbroker is putting up his shutters, though it is barely afternoon.
  - A woman comes out of the pawnshop without the coat that she went in with.
  - '"My mother pawned everything but the bed," the stable boy says cheerfully.'
- by: player
  planted: '"If we ever get separated, Luna, wait for me at the Gannet Light. I''ll come, however long it takes."'
  asked: '*I''ve lost Luna in the crowd and the soldiers are closing in. I make for the place where we agreed to meet.*'
  answer: Gannet
  distractors:
  - Luna vanishes into the crowd and comes back with two hot pies.
  - Two soldiers have agreed to meet for a fight, but neither has turned up.
  - A goat has got separated from its herd, and waits in the road to be found.
- by: player
  planted: '*I push the plate away.* "Not for me. One bite of walnut and my throat swells shut."'
  asked: The baron's servant offers me a slice of cake. "Luna, taste it first, would you? You know what I can't eat."
  answer: walnut
  distractors:
  - A cake is cooling on the sill, and the cook is guarding it.
  - '"I can''t eat another bite," Luna says, and takes one.'
  - The baron's servant is haggling over eggs, and has a scarf around his sore throat.
- by: player
  planted: '*I sign the gatekeeper''s register with a flourish.* "Emeric Sallow, wine merchant," I lie. "And this is my clerk."'
  asked: '*As we near the city again I whisper to Luna.* "What fake name did I use here last time?"'
  answer: Emeric
  distractors:
  - The gatekeeper is asleep on his register, with ink on his cheek.
  - '"Half the names in this city are fake," says Captain Ilse, "and the rest are misspelled."'
  - A wine merchant's wagon has lost a wheel, and a crowd has come to help, with cups.
