---
# Sets everything up from the backup. Run it in place of site.yml, which would begin backing up an empty site.
#   -e to=2027-03-01T14:05:30       stops just before that moment, in UTC
#   -e replace=yes                  sets aside a database that has tables
- name: Set up the machines and their servers
  ansible.builtin.import_playbook: servers.yml
  vars:
    is_restoring: true

- name: Restore the database
  hosts: all
  become: true
  any_errors_fatal: true
  roles:
    - settings
    - restore

- name: Start the site
  ansible.builtin.import_playbook: site.yml
