---
- name: Check the inventory
  ansible.builtin.assert:
    that: '{{ item.holds }}'
    fail_msg: '{{ item.otherwise }}'
    quiet: true
  loop:
    - holds: "{{ ansible_distribution == 'Debian' and ansible_distribution_major_version | int >= 12 }}"
      otherwise: The machine must run Debian 12 or later.
    - holds: "{{ private_address is defined and (groups['all'] | length == 1 or private_address != '127.0.0.1') }}"
      otherwise: Each host needs a private_address, at which the others reach it.
    - holds: '{{ site_domain is defined and backup_to is defined }}'
      otherwise: Set site_domain and backup_to.
    - holds: "{{ vault_backup_key | default('') is match('AGE-SECRET-KEY-1') }}"
      otherwise: The secrets are missing. Make group_vars/all/vault.yml with bin/new-vault.
    - holds: >-
        {{ query('vars', 'vault_signing_key', 'vault_database_password', 'vault_backup_password', 'vault_maxscale_password',
        'vault_redis_password', default='') | reject('match', '[A-Za-z0-9]{24,}\Z') | list | length == 0 }}
      otherwise: Each password in the vault must be at least 24 letters and digits, and nothing else.
  loop_control:
    label: '{{ item.otherwise }}'

- name: Install what every machine needs
  ansible.builtin.apt:
    name: '{{ base_packages }}'
    install_recommends: false
    cache_valid_time: 86400

- name: Make the folder for the journal's settings
  ansible.builtin.file:
    path: /etc/systemd/journald.conf.d
    state: directory
    mode: '0755'

- name: Cap the journal
  ansible.builtin.copy:
    dest: /etc/systemd/journald.conf.d/keepsake.conf
    content: |
      [Journal]
      SystemMaxUse=500M
      MaxRetentionSec=30day
    mode: '0644'
  notify: Restart the journal

- name: Write the command by which a role asks for a restart
  ansible.builtin.copy:
    src: keepsake-ask-restart
    dest: /usr/local/sbin/
    mode: '0755'
