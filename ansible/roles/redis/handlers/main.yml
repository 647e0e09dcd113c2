---
# The role restarts does it, one host at a time.
- name: Restart Redis
  ansible.builtin.command: keepsake-ask-restart keepsake-redis@{{ item }}
  loop: '{{ redis_instances }}'
  changed_when: true
