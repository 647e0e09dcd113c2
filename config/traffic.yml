# How requests are sorted and queued. To change it, write traffic.yml in the data folder: that file is merged over this
# one, and its classes are tried first. docs/settings.md explains the format.

classes:
  work-search:
    match: ['GET /works/search']
    queue: search
  tag-listing:
    match: ['GET /tags/*/works', 'GET /works']
    queue: search
  login:
    match: ['POST /users/login', 'POST /users', 'POST /users/password/**']
    queue: login
  writes:
    match: ['POST /**', 'PUT /**', 'PATCH /**', 'DELETE /**']
    queue: writes
  reading:
    match: ['* /**']
    queue: reading

queues:
  reading: { pool: people, minconn: 16, maxconn: 32, fullconn: 128, timeout: 10s }
  search: { pool: people, minconn: 2, maxconn: 4, fullconn: 8, timeout: 8s }
  login: { pool: people, minconn: 2, maxconn: 4, fullconn: 8, timeout: 10s }
  writes: { pool: people, minconn: 4, maxconn: 8, fullconn: 16, timeout: 30s }

pools:
  people: { processes: 2 }
