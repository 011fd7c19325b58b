# Model-written. The story search was tuned on these details.
prose: english_prose
cast: [the ferryman, the widow, the blacksmith, the abbess]
details:
  - by: narrator
    planted: 'The ferryman spits over the side and leans on his pole. "Osric Venn," he says, by way of introduction.'
    asked: "*I lean on the bar.* What was the name of that ferryman?"
    answer: Osric
    distractors:
      - A different ferryman works this stretch, and he does not offer a name.
      - The name of the inn has peeled off its sign.
      - Luna leans on the bar and asks whether the ferryman has been in.
  - by: narrator
    planted: At the gate the widow presses something into your palm. It is a whistle carved from heron bone.
    asked: I take out the thing the widow gave me and hold it up to the light.
    answer: heron bone
    distractors:
      - The widow gave up her stall years ago, people say.
      - Luna gives the widow a wave, and gets a scowl for it.
      - It is the sort of thing that a widow might keep in a drawer.
  - by: narrator
    planted: '"The smugglers will not open unless you give the password," Luna whispers. "It is ''marigold at midnight''."'
    asked: '*I knock twice on the smugglers'' door and turn to Luna.* "Quick, what do I say to get in?"'
    answer: marigold
    distractors:
      - Smugglers once used this door, to judge by the scrapes on the floor.
      - Somebody knocks twice, waits, and goes away.
      - '"Smugglers, all of them," says the guard, to nobody in particular.'
  - by: narrator
    planted: The abbess warns you never to drink from the well at Harrowmere, for its water takes away a year of memory.
    asked: '"I''m parched. Wait, which well did the abbess tell us to stay away from?"'
    answer: Harrowmere
    distractors:
      - The abbess is well enough, they say, though she keeps to her rooms.
      - You drink from a well by the road, and the water tastes of iron.
      - '"Stay away from the edge," the abbess tells a novice.'
  - by: narrator
    planted: '"Only one thing will kill the marsh wyrm," the blacksmith says, wiping his hands. "A blade quenched in goat''s milk."'
    asked: "*The wyrm rears out of the reeds.* I shout to Luna, asking how we're supposed to kill it."
    answer: quenched
    distractors:
      - The inn's sign shows a wyrm, badly painted, swallowing its own tail.
      - '"This cold will kill me before any wyrm does," Luna grumbles.'
      - Reeds hiss along the edge of the marsh, and somebody shouts from a boat.
  - by: player
    planted: '"My sister Anneke vanished three winters ago. That is why I''m on this road."'
    asked: '*I stare into the fire.* "Do you even remember what my sister is called?"'
    answer: Anneke
    distractors:
      - The cook's sister is called in to help with the pots.
      - '"I had a sister once," says the pedlar, staring into the fire.'
      - Two sisters from the abbey go by with baskets.
  - by: player
    planted: "*I bury the stolen ledger under the split yew, and stamp the earth flat.*"
    asked: It's time to dig up the ledger. I lead us back to where I hid it.
    answer: split yew
    distractors:
      - The innkeeper writes your names in a greasy ledger.
      - Two men are digging a ditch, and making little progress.
      - '"Whoever took that ledger has hidden it well," the guard admits.'
  - by: player
    planted: I pat the mare's neck and decide to call her Thistledown.
    asked: "*I go out to the stables and whistle for my horse, calling her by name.*"
    answer: Thistledown
    distractors:
      - A horse screams in the stables, and a boy runs to quiet it.
      - The courier's mare has thrown a shoe.
      - Somebody whistles, and somebody else calls a name that you do not catch.
  - by: player
    planted: '"I swear to you, Bram, I will bring your son''s medal home before the first snow."'
    asked: '"There''s Bram. Luna, what did I promise him, exactly?"'
    answer: medal
    distractors:
      - Bram promises to fix the roof, as he does every year.
      - '"A promise is cheap," Bram mutters.'
      - Bram swears at the mule, which ignores him.
  - by: player
    planted: '*I roll up my sleeve to show the scar.* "A lynx did that, when I was nine."'
    asked: The healer points at my scar and asks how I got it. I let Luna tell the story.
    answer: lynx
    distractors:
      - The guard has a scar through one eyebrow, and a story to go with it.
      - A healer has set up a stall, and points at everyone who coughs.
      - The fire has left a long scar on the hillside.
