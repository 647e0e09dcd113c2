---
# private_address is on a network that only these machines can use. The first database takes the writes and is backed up.
all:
  hosts:
    app1: { ansible_host: 203.0.113.11, private_address: 10.0.0.11 }
    app2: { ansible_host: 203.0.113.12, private_address: 10.0.0.12 }
    app3: { ansible_host: 203.0.113.13, private_address: 10.0.0.13 }
    db1: { ansible_host: 203.0.113.21, private_address: 10.0.0.21 }
    db2: { ansible_host: 203.0.113.22, private_address: 10.0.0.22 }
    db3: { ansible_host: 203.0.113.23, private_address: 10.0.0.23 }
  children:
    application:
      children:
        front_ends:
          hosts:
            app[1:2]:
        web:
          hosts:
            app[1:3]:
        workers:
          hosts:
            app[2:3]:
    databases:
      hosts:
        db[1:3]:
    search:
      hosts:
        db[1:3]:
    redis:
      hosts:
        app[1:3]:
    memcached:
      hosts:
        app[1:3]:
