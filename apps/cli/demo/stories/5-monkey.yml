author: demo_author
details:
  title: 第八十二难
  language: zh
  rating: General Audiences
  warnings: [No Archive Warnings Apply]
  categories: [Gen]
  fandoms: Journey to the West - Wu Cheng'en
  characters: Sun Wukong, Tang Sanzang
  freeforms: Post-Canon, 日常
  summary: 金箍已经没有了，他还是常常去摸。
chapters:
  - publishedOn: ['2024', '2', '24']
    content: |
      成佛以后，悟空多了一个毛病：想事情的时候，总要伸手摸一摸额头。

      那里什么也没有。毛长齐了，连一道印子都没留下。

      师父看见过几回，没有说话。有一天傍晚，两个人坐在台阶上晒经书，师父忽然问：“还疼吗？”

      “早不疼了。”悟空说，“就是太轻。风一吹，老觉得头要飞走。”

      师父点点头，把一页经翻过去，用石头压好。过了很久，他说：“那些年，我念错过几次。不是念错了字，是念错了人。”

      悟空抓了抓耳朵。九九八十一难，没有哪一难教过他这时候该说什么。

      第二天早上，门口放着一顶草帽，编得很差，一边高一边低。他拿起来，里里外外看了三遍，确定没有藏着什么，才戴上。

      有一点紧。他没有摘。
