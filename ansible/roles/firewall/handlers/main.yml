---
- name: Load the firewall's rules
  ansible.builtin.systemd:
    name: nftables
    state: reloaded
