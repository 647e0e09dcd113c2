# What the demo's filler works are made of. Every source here is in the public domain.
fandoms:
  - name: Sherlock Holmes - Arthur Conan Doyle
    characters: [Sherlock Holmes, John Watson, Mrs. Hudson, Inspector Lestrade, Mycroft Holmes, Irene Adler]
    places: [Baker Street, Paddington, Scotland Yard, Dartmoor]
  - name: Pride and Prejudice - Jane Austen
    characters: [Elizabeth Bennet, Fitzwilliam Darcy, Jane Bennet, Mary Bennet, Charlotte Lucas, Charles Bingley]
    places: [Longbourn, Pemberley, Meryton, Rosings]
  - name: Dracula - Bram Stoker
    characters: [Mina Harker, Jonathan Harker, Lucy Westenra, Abraham Van Helsing, Quincey Morris]
    places: [Whitby, Carfax, Exeter, Varna]
  - name: Arthurian Legend
    characters: [Gawain, Guinevere, Lancelot, Kay, Morgan le Fay, Bedivere]
    places: [Camelot, Caerleon, Tintagel, Orkney]
  - name: Les Misérables - Victor Hugo
    characters: [Jean Valjean, Javert, Enjolras, Grantaire, Éponine, Cosette]
    places: [Paris, Montreuil, Digne, the Musain]
  - name: Little Women - Louisa May Alcott
    characters: [Jo March, Amy March, Meg March, Beth March, Theodore Laurence]
    places: [Plumfield, New York, Nice]
  - name: Frankenstein - Mary Shelley
    characters: [Victor Frankenstein, Henry Clerval, Elizabeth Lavenza, Robert Walton]
    places: [Geneva, Ingolstadt, Chamonix]
  - name: The Odyssey - Homer
    characters: [Penelope, Odysseus, Telemachus, Circe, Eurycleia]
    places: [Ithaca, Aeaea, Pylos]
  - name: Treasure Island - Robert Louis Stevenson
    characters: [Jim Hawkins, Long John Silver, Doctor Livesey, Ben Gunn]
    places: [Bristol, the Admiral Benbow, the Spy-glass]
  - name: Journey to the West - Wu Cheng'en
    characters: [Sun Wukong, Tang Sanzang, Zhu Bajie, Sha Wujing]
    places: [Chang'an, Flower Fruit Mountain, the Flaming Mountains]

things:
  [
    letter,
    lantern,
    map,
    key,
    umbrella,
    ledger,
    teapot,
    coat,
    ribbon,
    compass,
    pear tree,
    bell,
    ladder,
    mirror,
    wager,
    recipe,
  ]

freeforms:
  [
    Fluff,
    Angst,
    Hurt/Comfort,
    Found Family,
    Missing Scene,
    Post-Canon,
    Pre-Canon,
    Character Study,
    Epistolary,
    Humor,
    Friendship,
    Winter,
    Road Trips,
    Domestic,
    Canon Divergence,
    Mystery,
    Bittersweet,
    Happy Ending,
    Tea,
    Misunderstandings,
    Ghosts,
    Slow Burn,
  ]

strayTags:
  [
    Humour,
    Hurt Comfort,
    Found Families,
    Missing Scenes,
    Post Canon,
    Road Trip,
    Character Studies,
    tea solves most things,
    written on a train,
  ]

titles:
  - The {thing} at {place}
  - A {thing} for {a}
  - Concerning the {thing}
  - The long way to {place}
  - '{a} and the second-best {thing}'
  - What became of the {thing}
  - Three nights at {place}
  - The borrowed {thing}
  - Rain over {place}
  - An inventory of {place}
  - Never mind the {thing}
  - The last {thing} in {place}

summaries:
  - '{a} has lost the {thing}. {b} knows where it is, and is enjoying that far too much.'
  - Snowed in at {place}, {a} and {b} run out of small talk and have to try the other kind.
  - Years afterwards, {a} goes back to {place} to return the {thing}.
  - Five times {b} nearly mentioned the {thing}, and one time {a} brought it up first.
  - All {a} wanted was one quiet evening at {place}.
  - '{b} makes a promise about the {thing}. Keeping it takes rather longer than expected.'
  - Nobody at {place} will say who sent the {thing}, so {a} begins asking questions.

chapterTitles:
  [
    Arrivals,
    A Change in the Weather,
    Small Hours,
    The Wrong Road,
    Accounts Settled,
    Low Tide,
    An Apology,
    Thaw,
    Home by Dark,
  ]

sentences:
  - It had been raining at {place} since before anyone was up.
  - '{a} set the {thing} down where the light was best and looked at it for some time.'
  - There was, as usual, a right way to go about it and a quick way.
  - '“You might have told me,” said {b}.'
  - '“I might,” {a} agreed, “but then you would have been sensible about it.”'
  - Somewhere below, a door was opened and thought better of.
  - '{b} had prepared a speech on the way over and now could find only the middle of it.'
  - The fire had burned low enough to be listened to.
  - Neither of them mentioned the {thing}, which took a good deal of steering.
  - It was the sort of silence that had furniture in it.
  - By evening everyone at {place} had heard, and most had improved on it.
  - '{a} counted to ten, found that it had not helped, and went on to twenty.'
  - The road was longer than it had been in the morning.
  - '“That,” said {b}, “is <em>not</em> what I would call a plan.”'
  - Much later, this was the part that {a} would leave out.
  - The wind dropped, and they could hear how late it was.
  - Supper was cold, and nobody had the heart to notice.
  - '{b} laughed, which had not been intended by either of them.'
  - Some things are easier to mend than to apologise for.
  - In the end it came down to who would carry the {thing}.
