# This site's settings. The common ones are shown here, switched off; docs/settings.md lists them all.
# Restart the site after a change.

# site:
#   name: Keepsake
#   url: https://archive.example

# listen:
#   host: 127.0.0.1
#   port: 3000

# mail:
#   smtp: smtps://user:password@mail.example:465
#   from: no-reply@archive.example

# A server with an address here is used in place of a private one.
# servers:
#   mariadb: mysql://user:password@db.example:3306/keepsake
#   search: http://search.example:9200
