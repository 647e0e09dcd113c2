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

- name: Make the folder for the unit's settings
  ansible.builtin.file:
    path: /etc/systemd/system/memcached.service.d
    state: directory
    mode: '0755'

- name: Have it wait for the private network
  ansible.builtin.copy:
    dest: /etc/systemd/system/memcached.service.d/keepsake.conf
    content: |
      [Unit]
      After=network-online.target
      Wants=network-online.target

      [Service]
      RestartSec=5
    mode: '0644'

- name: Start memcached
  ansible.builtin.systemd:
    name: memcached
    state: started
    enabled: true
    daemon_reload: true
