---
redis_packages: [redis-server]
redis_primary: "{{ addresses[groups['redis'][0]] }}"
redis_instances: "{{ redis_ports | list + (['sentinel'] if has_sentinels else []) }}"
