---
- name: Restart memcached
  ansible.builtin.systemd:
    name: memcached
    state: restarted
