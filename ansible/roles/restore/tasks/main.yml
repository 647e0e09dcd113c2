---
- name: Look for a site's tables
  ansible.builtin.stat:
    path: /var/lib/mysql/keepsake/works.ibd
  register: restore_tables

- name: Refuse to replace them unasked
  ansible.builtin.assert:
    that: not restore_tables.stat.exists or replace | default(false) | bool
    fail_msg: This host has a site's database. To set it aside and restore all the same, add -e replace=yes.
    quiet: true

- name: Copy the release
  ansible.builtin.include_role:
    name: release
    tasks_from: copy
  when: inventory_hostname in keepsake_hosts

# The site goes on meanwhile, and is stopped only once there is something to put in its place.
- name: Restore into a folder apart
  when: is_backup_host
  block:
    - name: Clear the folder
      ansible.builtin.file:
        path: '{{ restore_folder }}'
        state: '{{ item }}'
        owner: keepsake
        mode: '0700'
      loop: [absent, directory]

    - name: Restore the backup
      ansible.builtin.command:
        argv: >-
          {{ ['keepsake', 'restore', '--data', restore_folder, '--from', backup_to, '--key', keepsake_data ~ '/backup.key']
          + ['--settings-from', keepsake_data] + (['--to', to] if to is defined else []) }}
      environment:
        KEEPSAKE_RELEASE: releases/{{ release_name }}
      changed_when: true

- name: See which units there are
  ansible.builtin.service_facts:

- name: Stop the site, then its servers
  ansible.builtin.systemd:
    name: '{{ item }}'
    state: stopped
  loop: [keepsake, keepsake-backup-follow, keepsake-search, memcached]
  # A unit that another merely names is listed too.
  when: ansible_facts.services[item ~ '.service'].status | default('not-found') != 'not-found'

- name: Empty Redis
  ansible.builtin.systemd:
    name: keepsake-redis@{{ item }}
    state: stopped
  loop: '{{ redis_ports | list }}'
  when: "'redis' in group_names"

# They may hold what came after the moment that is restored to.
- name: Remove the indexes, the downloads and the record of the backup
  ansible.builtin.file:
    path: '{{ item }}'
    state: absent
  loop: ['/var/lib/keepsake-search/{{ search_engine }}', '{{ keepsake_data }}/downloads', '{{ keepsake_data }}/backup/state.json']

- name: Put the restored files in place
  when: "'databases' in group_names"
  block:
    - name: Stop MariaDB
      ansible.builtin.include_role:
        name: mariadb
        tasks_from: stop

    # The folder itself stays, since it may be a volume of its own. Other nodes than the first begin empty, and take a copy.
    - name: Set the old files aside, and move the restored ones in
      ansible.builtin.shell: |
        set -e
        move() { find "$1" -mindepth 1 -maxdepth 1 ! -name lost+found -exec mv --target-directory "$2" {} +; }
        aside={{ scratch_folder | quote }}/mysql-before-{{ ansible_date_time.iso8601_basic_short }}
        mkdir --mode=700 "$aside"
        move /var/lib/mysql "$aside"
        {% if is_backup_host %}move {{ restore_folder | quote }}/mariadb/data /var/lib/mysql{% endif %}

        chown --recursive mysql:mysql /var/lib/mysql
        rm -f /run/keepsake-restarts/mariadb
      changed_when: true
