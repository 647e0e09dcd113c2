---
- name: Restart MaxScale
  ansible.builtin.systemd:
    name: maxscale
    state: restarted
  throttle: 1
