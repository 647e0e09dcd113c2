---
- name: Restart MariaDB
  ansible.builtin.systemd:
    name: mariadb
    state: restarted
    daemon_reload: true
  throttle: 1
