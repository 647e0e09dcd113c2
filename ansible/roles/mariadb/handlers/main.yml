---
# The role restarts does it, one host at a time.
- name: Restart MariaDB
  ansible.builtin.command: keepsake-ask-restart mariadb
  changed_when: true
