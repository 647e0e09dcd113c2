author: demo_author
details:
  title: The Landlady’s Method
  language: en
  rating: General Audiences
  warnings: [No Archive Warnings Apply]
  categories: [Gen]
  fandoms: Sherlock Holmes - Arthur Conan Doyle
  relationships: Mrs. Hudson & Sherlock Holmes, Sherlock Holmes & John Watson
  characters: Mrs. Hudson, Sherlock Holmes, John Watson
  freeforms: Missing Scene, Mystery, Found Family, Tea
  expectedChapters: '3'
  summary: Sherlock Holmes has been dead for three years, and somebody is still paying his rent. Mrs. Hudson sees, and also observes.
  endNotes: This story was written for the demo by a language model, as were the others by demo_author.
chapters:
  - title: The Rent
    content: |
      The money came on quarter-days, from the brother, with a note to say that the rooms were to be left as they were. Mrs. Hudson had buried a husband and two sisters, and knew that grief takes people oddly. She thought nothing of it for a year.

      It was the fifth note that she read twice. Mr. Mycroft Holmes presented his compliments, and would be obliged if the violin could be moved away from the window before the frosts.

      She went up and moved it. Then she stood holding the duster, in the brown light, among the bottles she had been told never to touch, and considered Mr. Mycroft Holmes. He had been in this room twice. He had sat in that chair with his back to the window, and had got out of it only when it was time to leave. She did not believe he knew that there <em>was</em> a window.

      “Somebody,” she said to the Persian slipper, “has been lying awake, wondering about that fiddle.”

      The slipper, like its owner, gave nothing away.

      She had not carried trays in and out of that room for ten years without something rubbing off. One did not rush to a conclusion. One went downstairs, and put the kettle on, and laid a trap.
  - title: The Trap
    content: |
      She wrote to Pall Mall on the Monday. She was sorry to trouble him, but she had been thinking of having a good turn-out, and as the papers in the sitting-room were in such a muddle, she proposed to put them in order. By size.

      She allowed a day for the brother, and a day for the cable, supposing it to be somewhere that had cables. After that it was a matter of mules.

      For nine weeks nothing happened, and she began to think that she had been a foolish old woman. She took some chrysanthemums to the little tablet that the Doctor had paid for, and met him there, thinner than she liked, and had to talk about the weather.

      <hr>

      In the tenth week a commissionaire arrived at a run. The note was in Mr. Mycroft’s beautiful, idle hand, and had plainly been copied from something else, by a man too tired of the whole affair to alter it.

      <blockquote>On no account. The dust is part of the system.</blockquote>

      Mrs. Hudson thanked the commissionaire and gave him sixpence. She shut the door. She sat down on the second stair of the seventeen, put her apron over her face, and stayed there until the potatoes burned.

      Then she wrote one more line to Pall Mall. It said: <em>The Doctor is not eating.</em>
  - title: The Hysterics
    content: |
      He came in April, at two in the afternoon, and threw off his hat in her kitchen like a conjuror.

      She had had a long while to decide what to do. She had thought of saying that his tea was cold. She had thought of the rolling-pin. But he stood there so grey and so pleased with himself, with his wrists coming out of his cuffs, waiting to astonish somebody who would be glad; and she saw that he had been living on this for three years, as another man might on a photograph.

      So she screamed, and dropped a dish that she had never cared for.

      It went off very well. He patted her shoulder and explained everything. Only afterwards, going up, he stopped with his hand on the rail.

      “The bed is aired,” he said slowly.

      “I air all the beds, sir.”

      “There is a woodcock in the larder.”

      “They were cheap.”

      He looked down at her, and she watched it go through him, link by link, all the way back to a hillside in Tibet and a message about sorting papers by size.

      “Mrs. Hudson,” said Sherlock Holmes, “I shall tell Watson that you had violent hysterics.”

      “You do that, sir,” she said. “And then you tell him you’re sorry. There’s enough for two.”
