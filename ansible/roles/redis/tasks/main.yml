---
- name: Install Redis
  ansible.builtin.apt:
    name: '{{ redis_packages }}'
    install_recommends: false
    policy_rc_d: 101

- name: Keep the package's own server from running
  ansible.builtin.systemd:
    name: redis-server
    state: stopped
    enabled: false

- name: Write the unit
  ansible.builtin.copy:
    src: keepsake-redis@.service
    dest: /etc/systemd/system/
    mode: '0644'
  notify: Restart Redis

- name: Write the settings
  ansible.builtin.template:
    src: "{{ 'sentinel' if item == 'sentinel' else 'redis' }}.conf.j2"
    dest: /etc/redis/keepsake-{{ item }}.conf
    group: redis
    mode: '0640'
  loop: '{{ redis_instances }}'
  diff: false
  notify: Restart Redis

- name: Note a restart only if it was running already
  ansible.builtin.meta: flush_handlers

- name: Start each Redis
  ansible.builtin.systemd:
    name: keepsake-redis@{{ item }}
    state: started
    enabled: true
    daemon_reload: true
  loop: '{{ redis_instances }}'
