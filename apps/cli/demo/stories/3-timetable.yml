author: demo_author
details:
  title: The 6:30 from Galatz
  language: en
  rating: Teen And Up Audiences
  warnings: [No Archive Warnings Apply]
  categories: [F/M]
  fandoms: Dracula - Bram Stoker
  relationships: Jonathan Harker/Mina Harker
  characters: Mina Harker, Jonathan Harker
  freeforms: Post-Canon, Epistolary, Hurt/Comfort
  restricted: true
  summary: Mina still learns the timetables by heart. Jonathan finds out why.
series: After the Last Page
chapters:
  - content: |
      <strong>Mina Harker’s journal.</strong> <em>3 March.</em> The new railway guide has come. I told myself that I would only look at the Exeter pages, and it is now past one, and I could take a party of six to the Black Sea by four different routes.

      <em>5 March.</em> Jonathan found it in the flour bin. He asked nothing, but dusted it and put it on the shelf with the law reports, and that was so much worse than asking that I told him. I said that so long as I know the next train out of every place, no place can quite shut.

      He thought about it. Then he took me upstairs and showed me what is under his side of the mattress. It is forty feet of good rope.

      “We are on the first floor,” I said.

      “I know,” he said. “I measured. I only need eleven.”

      <em>9 March.</em> We have come to an arrangement. When either of us wakes, the other is to be woken too, and no nonsense about needing rest. Last night it was he. I gave him Varna to Bucharest, with the changes, very slowly, and he was asleep before the frontier.

      <em>2 June.</em> The summer guide has been out a week, and I have only just noticed. The rope is in the garden. He has made a swing of it.
