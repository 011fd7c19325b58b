# Model-written, by a model that had not seen the search. Never tune on it.
prose: english_prose
cast:
- the toll keeper
- the midwife
- the falconer
- the magistrate
details:
- by: narrator
  planted: The toll keeper will not take your money. "Get yourselves across," he says. "But when you come back this way, I want a sack of Tessaly salt, and then we are square."
  asked: '"We''ll be passing the toll again tomorrow. Wasn''t there something we were meant to bring the old man?"'
  answer: Tessaly salt
  distractors:
  - The toll has gone up again, and a line of carters is telling the keeper what they think of it.
  - The toll keeper is asleep in his booth, with his hat over his face.
  - An old man ahead of you turns out every pocket to find the toll.
- by: narrator
  planted: The midwife waits until the room has emptied. "The duke's heir is no son of his," she says. "I delivered that boy, and he was born to a laundress."
  asked: '*I watch the young heir ride past and lean close to Luna.* "Who did the midwife say his real mother was?"'
  answer: laundress
  distractors:
  - The midwife hurries by with her bag, and an anxious father trots behind her.
  - Flags are going up along the street for the birthday of the duke's heir.
  - '"I brought you into the world, and your mother too," the midwife tells a sulking apprentice.'
- by: narrator
  planted: A grey hawk drops out of the sky onto the falconer's glove. "This is Quillon," she says. "Shout that and he will come to you, wherever you are."
  asked: '*I spot the falconer''s bird circling over us, hold out my arm and call him down.*'
  answer: Quillon
  distractors:
  - The falconer sits on a step, mending a leather hood.
  - A hawk hangs over the stubble field, then slides away behind the trees.
  - '"Birds are better company than people," the falconer remarks, and goes back to her supper.'
- by: narrator
  planted: 'Luna comes back from the gaol out of breath. They have moved your friend Davit, she says: he is being held in the old tannery until the trial.'
  asked: '"Right. Tonight we break Davit out. Where have they got him?"'
  answer: tannery
  distractors:
  - Davit's coat still hangs on its peg, and nobody has the heart to move it.
  - '"Davit would have laughed at that," Luna says, and falls quiet.'
  - Two prisoners broke out of the gaol last spring, and the turnkey has not heard the end of it.
- by: narrator
  planted: The magistrate pushes the dish away so sharply that it spills. One mouthful of walnuts, his clerk explains, and his throat would swell shut.
  asked: '*I look over the menu for our dinner with the magistrate.* "Hang on, there was something he can''t eat, wasn''t there?"'
  answer: walnuts
  distractors:
  - The magistrate is at dinner, and will see nobody until he has finished.
  - A boy staggers toward the magistrate's house under a stack of covered dishes.
  - '"I can''t eat another bite," Luna says, reaching for another bite.'
- by: player
  planted: '*I sign the register with a flourish.* "While we''re in this city, I''m Jessamy Crake, wool buyer. Don''t slip up."'
  asked: '*The sentry asks who I am and I go completely blank.* "Luna," I hiss, "what''s my fake name again?"'
  answer: Jessamy
  distractors:
  - The landlady blots the register and complains that nobody signs a real name any more.
  - A sentry asks a drover who he is, and does not listen to the reply.
  - '"That seal is a fake," Luna says, with a glance at the notice on the gate.'
- by: player
  planted: I haven't got enough for our passage, so I leave my mother's garnet earrings with the pawnbroker and try not to look back.
  asked: '*I weigh the reward in my hand.* "Finally. First stop is the pawnshop, I''m getting back what I left there."'
  answer: earrings
  distractors:
  - The pawnbroker is putting up his shutters, though it is barely afternoon.
  - A woman comes out of the pawnshop without her shawl, and walks off very straight.
  - A reward is offered for a lost sow, on a bill nailed up beside the pawnshop.
- by: player
  planted: '"You want the truth? I wasn''t discharged. I ran from my post at Skarrow Ridge, and eleven men died because nobody lit the beacon."'
  asked: '*The veteran keeps staring at me.* "I think he knows I''m a deserter. You remember where it happened, don''t you? I only ever told you."'
  answer: Skarrow
  distractors:
  - A veteran with one leg is begging by the pump, his discharge papers pinned to his coat.
  - They hanged a deserter here last autumn, the carter says, and the rope is still up.
  - The beacon on the hill has not been lit since the war.
- by: player
  planted: '*I wince and sit down on the bank.* "It''s nothing. That crossbow bolt clipped my left hip, that''s all. I can walk."'
  asked: '*My old wound from the ambush has opened up again. I let Luna take a look at it.*'
  answer: left hip
  distractors:
  - A carter shows off an old wound to anyone who will buy him a drink.
  - '"Good spot for an ambush," Luna says, eyeing the rocks.'
  - A militiaman is oiling his crossbow, with the bolts laid out in a row.
- by: player
  planted: '"When all this is over, I''m going to buy a bit of land on a hillside and keep bees. No more swords."'
  asked: '"We''re nearly at the end of it, you know. Do you remember what I said I''d do afterwards?"'
  answer: keep bees
  distractors:
  - '"I never think about afterwards," Luna says. "It is bad luck."'
  - A farmer tells you that land is cheap here, and that there is a reason.
  - '"When this is over I shall sleep for a week," groans a porter.'
