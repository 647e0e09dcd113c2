---
# All that the application needs before it is started.
- name: Prepare every machine
  hosts: all
  become: true
  any_errors_fatal: true
  roles:
    - settings
    - base
    - firewall

- name: Set up MariaDB
  hosts: databases
  become: true
  any_errors_fatal: true
  roles:
    - settings
    - mariadb

- name: Set up Redis
  hosts: redis
  become: true
  roles:
    - settings
    - redis

- name: Set up memcached
  hosts: memcached
  become: true
  roles:
    - settings
    - memcached

- name: Set up search
  hosts: search
  become: true
  roles:
    - settings
    - search

# The database hosts run Keepsake with no role, which watches their disks and makes the backups.
- name: Set up Keepsake
  hosts: application:databases
  become: true
  roles:
    - settings
    - keepsake
    - role: tls
      when: "'front_ends' in group_names"
    - role: maxscale
      when: database_proxy == 'maxscale'

# The first restart that fails ends the run, so that a bad setting takes down only one.
- name: Restart the servers whose settings have changed
  hosts: all
  become: true
  serial: 1
  any_errors_fatal: true
  gather_facts: false
  roles:
    - settings
    - role: restarts
      when: not is_restoring | default(false)
