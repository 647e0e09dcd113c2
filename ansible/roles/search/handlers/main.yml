---
- name: Load the kernel's settings
  ansible.builtin.systemd:
    name: systemd-sysctl
    state: restarted

- name: Restart search
  ansible.builtin.systemd:
    name: keepsake-search
    state: restarted
    daemon_reload: true
  throttle: 1
