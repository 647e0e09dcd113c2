---
- name: Stop the founding node
  ansible.builtin.systemd:
    name: mariadb
    state: stopped
    daemon_reload: true

- name: Start it as a cluster of one
  ansible.builtin.command: galera_new_cluster
  changed_when: true
