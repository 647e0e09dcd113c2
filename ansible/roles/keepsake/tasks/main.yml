---
- name: Install the servers that Keepsake runs, and its tools
  ansible.builtin.apt:
    name: >-
      {{ keepsake_packages
      + (keepsake_front_end_packages if 'front_ends' in group_names else [])
      + (keepsake_web_packages if keepsake_makes_pdfs else [])
      + (keepsake_migrating_packages if 'application' in group_names else [])
      + (keepsake_backup_packages if is_backup_host else []) }}
    install_recommends: false
    policy_rc_d: 101

# Keepsake runs them itself, from the templates in nginx/ and haproxy/.
- name: Keep the packages' own servers from running
  ansible.builtin.systemd:
    name: '{{ item }}'
    state: stopped
    enabled: false
  loop: "{{ ['haproxy'] + (['nginx'] if 'front_ends' in group_names else []) }}"

- name: Make the user
  ansible.builtin.user:
    name: keepsake
    system: true
    home: '{{ keepsake_data }}'
    create_home: false
    shell: /usr/sbin/nologin

- name: Make the data folder
  ansible.builtin.file:
    path: '{{ keepsake_data }}'
    state: directory
    owner: keepsake
    group: keepsake
    mode: '0700'

- name: Make the folder for verifying and restoring backups
  ansible.builtin.file:
    path: '{{ scratch_folder }}'
    state: directory
    owner: keepsake
    mode: '0700'
  when: "'databases' in group_names"

- name: Install Node.js
  ansible.builtin.include_role:
    name: archive
  vars:
    archive_source: '{{ node_archive }}'
    archive_checksum: sha256:{{ node_archive | dirname }}/SHASUMS256.txt
    archive_folder: '{{ keepsake_node }}'

# Its makers publish no checksum, so this rests on HTTPS.
- name: Install typst
  ansible.builtin.include_role:
    name: archive
  vars:
    archive_source: '{{ typst_archive }}'
    archive_folder: '{{ keepsake_typst }}'
  when: keepsake_makes_pdfs

- name: Write the settings and secrets
  ansible.builtin.copy:
    content: '{{ item.content }}'
    dest: '{{ keepsake_data }}/{{ item.name }}'
    owner: keepsake
    group: keepsake
    mode: '0600'
  loop:
    - name: keepsake.yml
      content: >-
        {{ lookup('template', 'keepsake.yml.j2') | from_yaml | combine(keepsake_settings, recursive=true) | to_nice_yaml(sort_keys=false) }}
    - name: secrets.json
      content: { signing: '{{ vault_signing_key }}', mariadb: '{{ vault_database_password }}', redis: '{{ vault_redis_password }}' }
    - name: dkim.pem
      content: "{{ vault_dkim_key | default('') }}"
  when: item.content | length > 0
  no_log: true
  notify: Ask for a restart

- name: Write the backup's key
  ansible.builtin.copy:
    content: "{{ vault_backup_key }}\n"
    dest: '{{ keepsake_data }}/backup.key'
    owner: keepsake
    group: keepsake
    mode: '0600'
  no_log: true
  when: is_backup_host

- name: Write the command and the unit
  ansible.builtin.template:
    src: '{{ item.path | basename }}.j2'
    dest: '{{ item.path }}'
    mode: '{{ item.mode }}'
  loop:
    - { path: /usr/local/bin/keepsake, mode: '0755' }
    - { path: /etc/systemd/system/keepsake.service, mode: '0644' }
  notify: Ask for a restart
