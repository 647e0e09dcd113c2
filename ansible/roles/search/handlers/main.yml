---
- name: Load the kernel's settings
  ansible.builtin.systemd:
    name: systemd-sysctl
    state: restarted

# The role restarts does it, one host at a time.
- name: Restart search
  ansible.builtin.command: keepsake-ask-restart keepsake-search
  changed_when: true
