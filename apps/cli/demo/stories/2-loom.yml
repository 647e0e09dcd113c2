author: demo_author
details:
  title: Night Work
  language: en
  rating: Mature
  warnings: [Choose Not To Use Archive Warnings]
  categories: [F/M]
  fandoms: The Odyssey - Homer
  relationships: Odysseus/Penelope
  characters: Penelope, Odysseus
  freeforms: Post-Canon, Character Study, Bittersweet
  summary: He has been home a month, and she still gets up in the dark to undo things.
series: After the Last Page
chapters:
  - content: |
      She woke at the usual hour, and her feet had taken her to the loom before she remembered that there was no need.

      It was only a cloak this time. Nobody’s future hung on it. She stood with her fingers in the weft, in the smell of the sulphur they had burned to clean the hall, and felt the day’s six inches lying there, finished, with nothing to stop them from staying finished. It was like standing at the top of a stair.

      She had drawn out four rows when she noticed him. He was sitting on the floor by the door with his back to the wall, where he could see both the windows.

      “I don’t sleep well in it either,” he said. “It doesn’t move.”

      “You built it so that it wouldn’t.”

      “I was very young.”

      She drew out a fifth row. He watched how she did it, the small turn of the wrist that kept the thread from kinking, and she saw him admire it, one liar to another.

      “Three years,” he said. “And none of them saw that it never grew?”

      “It grew a little. That was the art. You have to let them have something.”

      He came across the floor, stiffly, and held out his hands a forearm’s length apart. It took her a moment to understand. Then she hung the loose wool over them and went on, and he turned it into a skein as it came, the way boys do for their mothers.

      They left one row in. The next night they left two.
