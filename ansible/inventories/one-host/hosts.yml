---
all:
  hosts:
    archive:
      ansible_host: 203.0.113.10
      private_address: 127.0.0.1
  children:
    application:
      children:
        front_ends: { hosts: { archive: } }
        web: { hosts: { archive: } }
        workers: { hosts: { archive: } }
    databases: { hosts: { archive: } }
    search: { hosts: { archive: } }
    redis: { hosts: { archive: } }
    memcached: { hosts: { archive: } }
