---
mariadb_packages: [mariadb-server, mariadb-backup]
mariadb_clients: "{{ (keepsake_hosts | map('extract', addresses) | list + ['127.0.0.1']) | unique }}"
mariadb_with_quorum: >-
  {{ ansible_play_hosts | select('in', groups['databases']) | map('extract', hostvars, 'mariadb_status')
  | selectattr('stdout', 'search', '\sPrimary') | list }}
