---
- name: Restart the shipping
  ansible.builtin.systemd:
    name: keepsake-backup-follow
    state: restarted
    daemon_reload: true
