---
# The role restarts does it, one host at a time.
- name: Restart MaxScale
  ansible.builtin.command: keepsake-ask-restart maxscale
  changed_when: true
