---
memcached_packages: [memcached]
