---
- name: Install MariaDB
  ansible.builtin.apt:
    name: '{{ mariadb_packages }}'
    install_recommends: false
    policy_rc_d: 101

- name: Write the settings and the accounts
  ansible.builtin.template:
    src: '{{ item | basename }}.j2'
    dest: '{{ item }}'
    group: mysql
    mode: '0640'
  loop: [/etc/mysql/keepsake-accounts.sql, /etc/mysql/mariadb.conf.d/70-keepsake.cnf]
  diff: false
  notify: Restart MariaDB

- name: Make the folder for the unit's settings
  ansible.builtin.file:
    path: /etc/systemd/system/mariadb.service.d
    state: directory
    mode: '0755'

- name: Adjust the unit
  ansible.builtin.copy:
    src: keepsake.conf
    dest: /etc/systemd/system/mariadb.service.d/keepsake.conf
    mode: '0644'
  notify: Restart MariaDB

- name: Write the timer that lets the binary log expire
  ansible.builtin.copy:
    src: '{{ item }}'
    dest: /etc/systemd/system/{{ item }}
    mode: '0644'
  loop: [keepsake-binary-log.service, keepsake-binary-log.timer]

- name: Start that timer
  ansible.builtin.systemd:
    name: keepsake-binary-log.timer
    state: started
    enabled: true
    daemon_reload: true

- name: Note a restart only if it was running already
  ansible.builtin.meta: flush_handlers

# What a restore replaces may be too broken to start.
- name: Start MariaDB
  ansible.builtin.import_tasks: start.yml
  when: not is_restoring | default(false)
