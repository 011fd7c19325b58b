# Model-written, by a model that had not seen the search. Never tune on it.
prose: english_prose
cast:
- the lighthouse keeper
- the fortune teller
- the quartermaster
- the hermit
details:
- by: narrator
  planted: The fortune teller turns the last card and goes very still. "You will be betrayed," she says, "by a man who stammers."
  asked: '"I keep thinking about that card reading. Who was I supposed to watch out for?"'
  answer: stammers
  distractors:
  - The fortune teller is packing up her tent, having failed to foresee the rain.
  - Some drovers are playing cards, and one of them is cheating.
  - '"Watch out for the step," the fortune teller calls after a customer.'
- by: narrator
  planted: The lighthouse keeper still lays two places at supper. The other is for his wife, Maren, who rowed out one calm morning twenty years ago and never came back.
  asked: '*I turn over the bracelet we found in the wreck and squint at the engraving.* "Luna, what was the lighthouse keeper''s wife called?"'
  answer: Maren
  distractors:
  - The lighthouse keeper has come into town for oil, and speaks to no one.
  - A fisherman's wife is called down to the shore to help with the catch.
  - At low water the ribs of a wreck show beneath the lighthouse.
- by: narrator
  planted: '"The marsh fever has one cure," says the hermit, "and that is a tea of bogmyrtle, picked before the dew is off it."'
  asked: '*Luna is burning up. I grab my bag and head out to look for the plant the hermit told us about.*'
  answer: bogmyrtle
  distractors:
  - The hermit is weeding between his plants, and pretends not to see you.
  - There is fever in the lower town, and several doors have been chalked.
  - '"The hermit told me to go away," the goatherd says. "It is all he tells anybody."'
- by: narrator
  planted: Well into his second bottle, the quartermaster lets it slip that the missing grain was never stolen. He sold it himself, to the Drovani.
  asked: '*I step in front of the colonel.* "Sir, we know where your supplies went. Luna, tell him who the quartermaster''s been dealing with."'
  answer: Drovani
  distractors:
  - The quartermaster counts the sacks of grain, and writes down a different number.
  - Supplies are late again, and the colonel is said to be in a temper.
  - '"I am dealing with it," the quartermaster snaps at a corporal.'
- by: narrator
  planted: 'The statue in the drowned shrine speaks just once, in a voice like grinding stone: the vault will open only to one who comes barefoot.'
  asked: '*I push at the vault door, but it won''t budge.* "We''re missing something. What did that statue say?"'
  answer: barefoot
  distractors:
  - A statue of some forgotten general stands in the square, white with pigeons.
  - The door will not budge until Luna puts her shoulder to it.
  - The vault under the counting house floods every spring, they say.
- by: player
  planted: '*I slip the orphan girl my brass compass.* "Look after it for me, Pia. I''ll be back for it."'
  asked: '*I crouch down in front of Pia.* "Hello, you. Have you still got what I left with you?"'
  answer: compass
  distractors:
  - Pia is seen on the orphanage wall, swinging her legs.
  - '"I hope somebody is feeding Pia," Luna says.'
  - A line of orphans goes by, two and two, behind a nun.
- by: player
  planted: '"If we get separated, don''t search for me. Go to the Three Magpies and wait there until I come."'
  asked: '*The crowd has swept Luna away and I can''t see her anywhere. I head for the meeting place we agreed on.*'
  answer: Magpies
  distractors:
  - A ewe has got separated from the flock, and is telling the whole valley.
  - The crowd is so thick that Luna takes hold of your belt.
  - The weavers are holding a meeting, and have not yet agreed on a place to sit.
- by: player
  planted: '"I never learned my letters, all right? I just pretend. The only word I can read is ''poison'', because my gran made sure of that."'
  asked: '*I hand the notice to Luna.* "You''ll have to do it. You know there''s just the one word I can make out."'
  answer: poison
  distractors:
  - A notice has been nailed to the pump, but the rain has got at the words.
  - A schoolmaster is hearing children say their letters through an open window.
  - Luna reads the signpost aloud, though she can hardly make it out.
- by: player
  planted: '"Care to make it a bet? If you spot the sea before I do, I''ll shave off my beard."'
  asked: '*Luna is pointing at the water on the horizon, looking far too pleased with herself.* "Fine, you win. What were the stakes again?"'
  answer: beard
  distractors:
  - Two carters have a bet on which of their mules will sit down first.
  - '"You can smell the sea from here when the wind is right," says a shepherd.'
  - The stakes at the corner table have grown high enough to draw a crowd.
- by: player
  planted: '*I stare at the burnt-out farmhouse.* "Lucan Thrale gave the order. I heard his men say so. One day I''ll make him answer for my family."'
  asked: '"I''ve been hunting one man all these years, Luna. Say his name. I want to hear someone else say it."'
  answer: Thrale
  distractors:
  - A hunting party clatters past, one man trailing far behind the rest.
  - A family is putting a new roof on a burnt barn.
  - '"Revenge is a poor living," says a tinker. "I knew a man who tried it for years."'
