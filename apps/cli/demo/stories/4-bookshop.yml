author: demo_author
details:
  title: Long Enough
  language: en
  rating: General Audiences
  warnings: [No Archive Warnings Apply]
  categories: [Gen]
  fandoms: Pride and Prejudice - Jane Austen
  relationships: Mary Bennet & Mr. Bennet
  characters: Mary Bennet, Mr. Bennet
  freeforms: Post-Canon, Character Study, Music
  summary: With three daughters married and Kitty always away, Longbourn is very quiet. Mr. Bennet discovers that he has been listening to something.
series: After the Last Page
chapters:
  - content: |
      It was some weeks before Mr. Bennet could determine what was the matter with his library. The fire drew; the door shut; nobody came through it to tell him about lace. He had wished for exactly this for three-and-twenty years, and could not get to the bottom of a page.

      On a wet Thursday he went so far as to walk about the house, and found Mary in the drawing-room, hemming something, with her back to the instrument.

      “You do not play,” said he.

      “No, sir. There is nobody now to be compared with.”

      She said it without any bitterness, and without attributing it to an author, and he was so much struck by both omissions that he sat down.

      “There was a slow piece,” he said presently. “It used to come through the wall at about eleven. You always went wrong in the same place.”

      “It is the left hand. It has to cross over.”

      “I had got into the way of turning my page there.”

      Mary looked at him for some time. She had been told once, before the whole neighbourhood, that she had delighted them long enough; and he perceived, with a discomfort that no wit of his would reach, that she could have given him the date.

      “I said a clever thing to you at Netherfield,” said Mr. Bennet. “I have not often been sorry for one. I find I do it badly, for want of practice.”

      “Practice,” Mary began, from habit, “is the—” and stopped, and put down her hem.

      At eleven the next morning it came through the wall. She arrived at the place, and the left hand crossed over, perfectly, for the first time in its life. There was a pause. Then she went back four bars and did it wrong; and her father turned his page.
