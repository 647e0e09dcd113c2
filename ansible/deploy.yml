---
# Migrates while the old release runs, and then restarts one host at a time. It stops at the first that fails.
- name: Copy the release to every host
  hosts: application:databases
  become: true
  any_errors_fatal: true
  gather_facts: false
  roles:
    - settings
  tasks:
    - name: Copy the release
      ansible.builtin.include_role:
        name: release
        tasks_from: copy

- name: Migrate the database
  hosts: application
  become: true
  any_errors_fatal: true
  gather_facts: false
  roles:
    - settings
  tasks:
    - name: Run the new release's migrations
      ansible.builtin.command: keepsake migrate
      environment:
        KEEPSAKE_RELEASE: 'releases/{{ release_name }}'
      run_once: true  # noqa run-once[task]
      register: migration
      changed_when: "'Migrated' in migration.stdout"

- name: Move each host to the release
  hosts: application:databases
  become: true
  serial: 1
  any_errors_fatal: true
  gather_facts: false
  roles:
    - settings
  tasks:
    - name: Move to the release, or stay on the old one
      ansible.builtin.include_role:
        name: release
        tasks_from: roll
