# Model-written templates for the prose around the details. A reply has about 100 to 200 words.
space: " "
reply_characters: [560, 950]
slots:
  # Real prose is full of names and things that come up once, so a detail must not stand out by having one.
  head: [Al, Bren, Cor, Dun, Ed, Fal, Gar, Hal, Is, Jor, Kel, Lor, Mor, Ned, Or, Per, Ran, Sel, Tor, Ul, Wen]
  tail: [wick, dric, ley, mund, ton, wyn, ard, bert, ford, ith, ias, ock, stan, by, mar]
  oddity: [anvil, birdcage, chessboard, drum, easel, fiddle, gauntlet, hourglass, inkwell, jug, kettle, loom, mask, net, oar, pitchfork, quilt, rattle, sundial, thimble, urn, vase, wheelbarrow, yoke, abacus, bellows, cradle, doll, flute, goblet, harp, idol, kite, ladle, mirror, necklace, puppet, quiver, sickle, tapestry, wig, trumpet, spindle, saucer, ribbon, plough, mallet, locket, helmet, funnel, crutch, churn, banner, apron, barrel, chisel, comb, dice, feather, griddle]
  state: [cracked, gilded, rusty, mouldy, dented, splendid, tiny, scorched, lopsided, borrowed, faded, varnished, patched, foreign, ancient, sticky, crooked, enormous, tarnished, muddy, chipped, polished, frayed, speckled]
  who: [Marta, Captain Ilse, old Bram, the stable boy, a pedlar, the guard, Brother Aldous, the cook, a tired courier]
  place: [the inn, the market, the old bridge, the chapel, the mill, the harbour, the north gate, the cellar, the orchard, the ruined tower, the river bank, the crossroads, the stables, the forest road]
  thing: [lantern, map, rope, letter, knife, cloak, purse, flask, key, saddlebag, candle, book, ring, blanket, coin, box]
  spot: [table, bar, door, window, wall, hearth, fence, stairs, cart, bench]
  weather: [rain, fog, a cold wind, sleet, thin sunlight, woodsmoke, dust, the evening chill]
  sound: [a dog barking, a bell, hooves on stone, somebody singing, a door slamming, crows quarrelling, low laughter, running water]
  manner: [slowly, without a word, with a frown, carefully, too quickly, with a sigh, as if it might bite, half smiling]
  food: [bread, stew, cheese, smoked eel, apples, porridge, ale, cold mutton]
  time: [dawn, noon, dusk, midnight, the next bell, market day, the thaw]
  feeling: [uneasy, hopeful, tired, angry, ashamed, afraid, amused, suspicious]
  colour: [grey, black, red, brown, white, blue]
player:
  - "*I stop to look at a {state} {oddity}, and wonder what it would fetch in {head}{tail}.*"
  - '"I once knew a man in {head}{tail} who had a {state} {oddity} like that."'
  - "I ask whether anyone here has heard of {head}{tail}."
  - "*I nearly trip over a {state} {oddity}, and swear under my breath.*"
  - "*I walk toward {place}, keeping one hand on my {thing}.*"
  - "*I lean on the {spot} and watch {who} for a while.*"
  - '"We should reach {place} before {time}," I say.'
  - '"Do you trust {who}?"'
  - "I put the {thing} away and ask for some {food}."
  - "*I take out the {thing} and turn it over {manner}.*"
  - '"What was that? It sounded like {sound}."'
  - "I tell {who} that we are only passing through."
  - "*I sit down by the {spot}, more {feeling} than I want to admit.*"
  - '"Where do we go after {place}?"'
  - "I give {who} the {thing} and wait to see what happens."
  - '"I don''t like this. Let''s ask {who} what they know."'
  - "*I search {place} for any sign of the {colour} {thing}.*"
  - "I nod, pull my hood up against {weather}, and follow."
  - '"How much do we have left? Enough for {food}, at least?"'
  - "*I try to remember what {who} said, but it won't come.*"
narrator:
  - "{who} is trying to sell a {state} {oddity}, which came all the way from {head}{tail}."
  - "A stranger called {head}{tail} shares the {spot} with you, and talks about a {state} {oddity}."
  - "In a corner of {place} stands a {state} {oddity}, half hidden behind a {state} {oddity}."
  - '"That is {head}{tail}," says {who}, pointing at someone with a {state} {oddity}.'
  - "*Luna stops to admire a {state} {oddity}, and has to be dragged away.*"
  - "*Luna leads the way to {place}, stepping {manner} around the puddles.*"
  - "{weather} drifts over {place}, and somewhere behind you there is the sound of {sound}."
  - "{who} looks up from the {spot} and studies you both, plainly {feeling}."
  - '"Keep your voice down," Luna murmurs. "{who} has been watching us since {time}."'
  - "A {colour} {thing} lies forgotten on the {spot}, next to a plate of {food}."
  - "*She picks up the {thing} {manner} and holds it to the light.*"
  - '"If we leave by {time}, we can be at {place} before anyone misses us."'
  - "The road bends past {place}, where {who} is arguing with {who} over the price of {food}."
  - "For a long moment nobody speaks, and you can hear {sound} far off."
  - '{who} shrugs. "I have told you all I know. Ask at {place}, if you must."'
  - "*Luna glances back at you, and for once she looks {feeling}.*"
  - "The smell of {food} hangs about {place}, mixed with {weather} and wet wool."
  - "Someone has scratched a name into the {spot}, but the years have worn it smooth."
  - '"I never liked {place}," she says. "It makes me feel {feeling}, and I could not tell you why."'
  - "{who} gives you a {thing} to hold, then thinks better of it and takes it back."
  - "By {time} your boots are soaked through, and the {thing} feels twice as heavy as it did."
  - "*She counts what is left in the purse, twice, and puts it away {manner}.*"
  - "Word has reached {place} that {who} was seen on the road, travelling alone and in a hurry."
  - '"You promised me {food}," Luna reminds you, nudging the {spot} with her foot.'
  - "Shadows gather under the {spot} as the light goes, and the first stars come out over {place}."
  - "A child runs past with a {colour} {thing}, chased by {who}, who is losing ground."
  - '"They say that {who} owes money to half the town," she adds, "so do not lend anything."'
  - "You pass {who} again near {place}, and get no more than a nod."
  - "*Luna spreads the map on the {spot} and traces a line from {place} to {place}.*"
  - "The fire has burned low, and {who} feeds it {manner}, one stick at a time."
  - "Fresh tracks lead away from {place}, deep at the heel, as though someone carried a load."
  - '"Did you hear that?" *Her hand closes on your sleeve.* It is only {sound}.'
  - "Nothing in {place} has changed, except that the {spot} has been painted {colour}."
  - "{who} calls after you, but {weather} swallows the words."
  - '"We could hide the {thing} here and come back for it at {time}," she suggests, sounding {feeling}.'
  - "An old song comes into your head, one that you have not thought of since you were small."
  - "*She breaks the {food} into two shares and pushes the larger toward you.*"
  - "The horses stamp and blow, as {feeling} as their riders."
  - "It takes an hour to get through {place}, because {who} insists on looking in every bag."
