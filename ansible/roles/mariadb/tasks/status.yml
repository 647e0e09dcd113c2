---
- name: Ask the node about its cluster
  ansible.builtin.command: mariadb --batch --execute "SHOW STATUS LIKE 'wsrep_cluster_status'"
  register: mariadb_status
  changed_when: false
  failed_when: false
  check_mode: false
