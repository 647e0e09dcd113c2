---
short_architecture: "{{ 'arm64' if ansible_architecture == 'aarch64' else 'x64' }}"
keepsake_hosts: "{{ (groups['application'] + groups['databases']) | unique }}"
addresses: "{{ dict(groups['all'] | zip(groups['all'] | map('extract', hostvars, 'private_address'))) }}"

is_galera: "{{ groups['databases'] | length > 1 }}"
is_backup_host: "{{ inventory_hostname == groups['databases'][0] }}"
maxscale_port: 4006

# With fewer than three hosts the sentinels could not agree, so only the first is used.
has_sentinels: "{{ groups['redis'] | length >= 3 }}"
redis_ports: { jobs: 6380, flags: 6381, limits: 6382, activity: 6383 }

keepsake_data: /var/lib/keepsake
keepsake_home: /opt/keepsake
# While this file is there, the next deploy restarts the host.
restart_flag: /var/lib/keepsake/restart-needed
