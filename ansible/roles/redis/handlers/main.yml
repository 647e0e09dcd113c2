---
- name: Restart Redis
  ansible.builtin.systemd:
    name: keepsake-redis@{{ item }}
    state: restarted
    daemon_reload: true
  loop: '{{ redis_instances }}'
  throttle: 1
