---
- name: Install memcached
  ansible.builtin.apt:
    name: '{{ memcached_packages }}'
    install_recommends: false
    policy_rc_d: 101

- name: Write the settings
  ansible.builtin.copy:
    dest: /etc/memcached.conf
    content: |
      -u memcache
      -l {{ private_address }}
      -p 11211
      -U 0
      -m {{ memcached_megabytes }}
      -c 8192
    mode: '0644'
  notify: Restart memcached

- name: Start memcached
  ansible.builtin.systemd:
    name: memcached
    state: started
    enabled: true
