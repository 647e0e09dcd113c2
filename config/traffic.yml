# How requests are sorted, queued and limited. To change it, write traffic.yml in the data folder and run
# `keepsake traffic apply`. That file is merged over this one, and its new classes are tried first.
# docs/traffic.md has recipes, and docs/traffic-reference.md the whole format.

# The first class with a matching rule wins.
classes:
  autocomplete:
    match: ['GET /autocomplete/**']
    queue: autocomplete
    limits: { address: 600/1m, member: 900/1m }
  search-feeds:
    match: ['GET /works/search/feed.atom']
    queue: feeds
    limits: { address: 150/5m, member: 300/5m }
  feeds:
    match: ['GET /**/feed.atom']
    queue: feeds
    limits: { address: 600/5m }
  # Other sites' hubs, which deliver for many feeds from a few addresses.
  hub-callbacks:
    match: ['* /websub/callbacks/*']
    queue: following
    limits: { address: 3000/5m }
  hub:
    match: ['* /websub']
    queue: feeds
    limits: { address: 300/5m, member: 300/5m }
  # The request waits while the other site answers.
  following-feeds:
    match: ['POST /users/*/feeds']
    queue: following
    limits: { address: 60/5m, member: 60/5m }
  downloads:
    match: ['GET /downloads/**']
    queue: downloads
    limits: { address: 120/5m, member: 240/5m }
  imports:
    match: ['POST /works/import', 'POST /works/import/confirm']
    queue: imports
    limits: { address: 30/5m, member: 60/5m }
  exports:
    match: ['GET /users/*/export.zip']
    queue: downloads
    limits: { address: 10/1h, member: 10/1h }
  spreadsheets:
    match:
      [
        'GET /users/*/readings.csv',
        'GET /users/*/stats.csv',
        'GET /users/*/stats/daily.csv',
        'GET /collections/*/signups.csv',
      ]
    queue: downloads
    limits: { address: 30/5m, member: 30/5m }

  open-doors:
    match: ['POST /api/v2/**']
    queue: rescues
    limits: { address: 300/5m, member: 300/5m }
  api-search:
    match: ['GET /api/v1/works', 'GET /api/v1/tags', 'GET /api/v1/tags/*/works', 'GET /api/v1/collections']
    queue: search
    limits: { address: 150/5m, member: 300/5m }
  api-writes:
    match: ['POST /api/**']
    queue: api
    limits: { address: 150/5m, member: 600/5m }
  api:
    match: ['* /api/**']
    queue: api
    limits: { address: 600/5m, member: 1200/5m }
  admin:
    match: ['* /admin/**']
    queue: admin
    limits: { address: 1500/5m }
  bookmark-search:
    match: ['GET /bookmarks/search', 'GET /tags/*/bookmarks', 'GET /**/bookmarks?*bookmark_search*']
    queue: search
    limits: { address: 150/5m, member: 300/5m }
  tag-listing:
    match: ['GET /tags/*/works', 'GET /works?tag_id', 'GET /languages/*/works']
    queue: search
    limits: { address: 300/5m, member: 600/5m }
  work-search:
    match:
      [
        'GET /works/search',
        'GET /**/works?*work_search*',
        'GET /users/*/readings?*work_search*',
        'GET /users/*/updates/*',
        'POST /users/*/updates',
      ]
    queue: search
    limits: { address: 150/5m, member: 300/5m }
  people-search:
    match: ['GET /people/search']
    queue: search
    limits: { address: 150/5m, member: 300/5m }
  collection-search:
    match: ['GET /collections']
    queue: search
    limits: { address: 150/5m, member: 300/5m }
  # These count what a collection or a challenge holds.
  collection-listing:
    match:
      - 'GET /collections/*/works'
      - 'GET /collections/*/bookmarks'
      - 'GET /collections/*/fandoms'
      - 'GET /collections/*/tags'
      - 'GET /collections/*/people'
      - 'GET /collections/*/requests'
      - 'GET /collections/*/signups/summary'
    queue: search
    limits: { address: 300/5m, member: 600/5m }
  tag-search:
    match: ['GET /tags/search']
    queue: search
    limits: { address: 150/5m, member: 600/5m }
  # A tag's own page lists its children, or its works.
  tag-page:
    match: ['GET /tags/*']
    queue: search
    limits: { address: 300/5m, member: 600/5m }
  # A wrangler at the keyboard sends far more forms than an author does.
  wrangling:
    match: ['* /tag_wranglings/**', '* /tag_wranglers/**', 'GET /tags/*/wrangle', 'GET /tags/*/edit']
    queue: wrangling
    limits: { address: 1500/5m, member: 1500/5m }
  login:
    match: ['POST /users/login', 'POST /users', 'POST /users/password/**']
    queue: login
    limits: { address: 150/5m }
  # Apart from the rest, so that people can still log in when `reading` is for members only.
  login-pages:
    match:
      - 'GET /users/login'
      - 'GET /users/password/**'
      - 'GET /users/activate/*'
      - 'GET /signup/**'
      - 'GET /token_dispenser.json'
      - 'GET /unsubscribe'
      - 'GET /invite_requests/**'
      - 'GET /look/**'
      - 'GET /tos'
      - 'GET /privacy'
      - 'GET /health'
    queue: reading
    limits: { address: 1500/5m }
  commenting:
    match: ['POST /**/comments']
    queue: writes
    limits: { address: 20/5m, member: 120/5m }

  # Each of these sends a mail to any address that is typed in.
  reporting:
    match: ['POST /abuse_reports', 'POST /support/**', 'POST /invite_requests']
    queue: writes
    limits: { address: 20/1h, member: 40/1h }

  # A reader's place, which never reaches the database during the request.
  reading-place:
    match: ['POST /works/*/place']
    queue: reading
    limits: { address: 150/5m, member: 600/5m }

  # A mailbox provider sends these for all of its users from a few addresses.
  unsubscribing:
    match: ['POST /unsubscribe']
    queue: writes
    limits: { address: 3000/5m }

  writes:
    match: ['POST /**']
    queue: writes
    limits: { address: 150/5m, member: 600/5m }
  entire-work:
    match: ['GET /**/works/*?view_full_work=true']
    queue: long-pages
    limits: { address: 300/5m, member: 600/5m }
  listings:
    match:
      - 'GET /works'
      - 'GET /users/*'
      - 'GET /users/*/works/**'
      - 'GET /users/*/pseuds/**'
      - 'GET /users/*/series'
      - 'GET /users/*/readings'
      - 'GET /users/*/updates'
      - 'GET /users/*/stats'
      - 'GET /users/*/inbox'
      - 'GET /**/bookmarks'
      - 'GET /**/comments'
      - 'GET /**/kudos'
      - 'GET /**/gifts'
      - 'GET /**/collections'
      - 'GET /collections/**'
      - 'GET /tag_sets/**'
      - 'GET /series/*'
      - 'GET /media/**'
      - 'GET /tags'
    queue: listings
    limits: { address: 600/5m, member: 1200/5m }
  reading:
    match: ['* /**']
    queue: reading
    limits: { address: 1500/5m, member: 3000/5m }

queues:
  reading: { pool: people, minconn: 16, maxconn: 32, fullconn: 128, timeout: 10s, maxqueue: 3000 }
  listings: { pool: people, minconn: 4, maxconn: 8, fullconn: 32, timeout: 10s, maxqueue: 500 }
  long-pages: { pool: people, minconn: 2, maxconn: 4, fullconn: 8, timeout: 15s, maxqueue: 100 }
  search: { pool: costly, minconn: 2, maxconn: 4, fullconn: 8, timeout: 8s, maxqueue: 60 }
  autocomplete: { pool: people, minconn: 2, maxconn: 4, fullconn: 8, timeout: 2s, maxqueue: 60 }
  downloads: { pool: costly, minconn: 1, maxconn: 2, fullconn: 8, timeout: 30s, maxqueue: 60 }
  imports: { pool: costly, minconn: 1, maxconn: 2, fullconn: 4, timeout: 30s, maxqueue: 20 }
  rescues: { pool: costly, minconn: 1, maxconn: 1, fullconn: 4, timeout: 30s, maxqueue: 20 }
  feeds: { pool: costly, minconn: 1, maxconn: 2, fullconn: 16, timeout: 15s, maxqueue: 200 }
  following: { pool: costly, minconn: 8, maxconn: 16, fullconn: 32, timeout: 15s, maxqueue: 40 }
  wrangling: { pool: people, minconn: 2, maxconn: 4, fullconn: 8, timeout: 30s, maxqueue: 60 }
  api: { pool: people, minconn: 2, maxconn: 4, fullconn: 16, timeout: 10s, maxqueue: 100 }
  login: { pool: people, minconn: 2, maxconn: 4, fullconn: 8, timeout: 10s, maxqueue: 100 }
  writes: { pool: people, minconn: 4, maxconn: 8, fullconn: 16, timeout: 30s, maxqueue: 1000 }
  admin: { pool: people, minconn: 4, maxconn: 8, fullconn: 16, timeout: 30s, maxqueue: 100 }
  robots: { pool: robots, minconn: 1, maxconn: 2, fullconn: 8, timeout: 10s, maxqueue: 60 }

pools:
  people: { processes: 2 }
  costly: { processes: 1, lowPriority: true }
  robots: { processes: 1, lowPriority: true }

# The application's own ways to the search server.
searchLanes:
  queries: { maxconn: 8, timeout: 1s }
  autocomplete: { maxconn: 4, timeout: 1s }
  indexing: { maxconn: 4, timeout: 50s }

# Groups of visitors, known by address or by a part of their user agent, that are blocked or sent to one queue.
visitors:
  crawlers:
    queue: robots
    agents:
      - AhrefsBot
      - Amazonbot
      - Applebot
      - archive.org_bot
      - Baiduspider
      - bingbot
      - Bytespider
      - CCBot
      - ChatGPT-User
      - Claude-SearchBot
      - Claude-User
      - ClaudeBot
      - crawler
      - DataForSeoBot
      - Discordbot
      - DotBot
      - DuckDuckBot
      - facebookexternalhit
      - Googlebot
      - GoogleOther
      - GPTBot
      - meta-externalagent
      - MJ12bot
      - OAI-SearchBot
      - PerplexityBot
      - PetalBot
      - Scrapy
      - SemrushBot
      - SeznamBot
      - Slackbot
      - spider
      - Twitterbot
      - YandexBot

# Addresses and ranges that are never limited, blocked or diverted, and that can see the site during maintenance.
safelist: []

# A CDN or proxy in front of nginx. Only these ranges are believed when they name the visitor's address in the header.
proxies:
  ranges: []
  header: X-Forwarded-For

# What robots.txt asks.
robots:
  disallow:
    - /works/search
    - /bookmarks/search
    - /tags/search
    - /people/search
    - /*?*work_search
    - /*?*bookmark_search
    - /*?*collection_search
    - /*?*tag_id=
    - /*?*view_full_work=
    - /*?*view_adult=
    - /*?*show_comments=
    - /*?*show=random
    - /comments/
    - /abuse_reports/
    - /support/
    - /autocomplete/
    - /downloads/
    - /api/
    - /users/login
    - /admin/
  allowAiTraining: false
  aiTrainingAgents:
    - AI2Bot
    - Amazonbot
    - anthropic-ai
    - Applebot-Extended
    - Bytespider
    - CCBot
    - ClaudeBot
    - cohere-training-data-crawler
    - Diffbot
    - FacebookBot
    - Google-Extended
    - GPTBot
    - meta-externalagent
    - omgili
    - PanguBot
    - Timpibot
    - Webzio-Extended
