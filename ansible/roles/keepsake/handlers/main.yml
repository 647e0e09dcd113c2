---
# deploy.yml does it, one host at a time.
- name: Ask for a restart
  ansible.builtin.file:
    path: '{{ restart_flag }}'
    state: touch
    mode: '0644'
