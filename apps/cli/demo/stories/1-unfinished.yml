author: demo_author
draft: true
details:
  title: Ben Gunn Buys Cheese
  language: en
  rating: General Audiences
  warnings: [No Archive Warnings Apply]
  fandoms: Treasure Island - Robert Louis Stevenson
  characters: Ben Gunn
  freeforms: Post-Canon, Humor
  summary: Three years of dreaming about it, and now there are eleven kinds.
chapters:
  - content: |
      The shop in Bristol had a bell over the door, and Ben Gunn went out and came in again to hear it.

      “Cheese,” he said, when it was his turn.

      “Which?” said the woman.

      In three years alone with the goats he had rehearsed this conversation every night, and in none of the rehearsals had she said that.
