---
# Takes each host back to the release from before the last deploy. The schema stays, and the older code works on it.
- name: Move each host back
  hosts: application:databases
  become: true
  serial: 1
  any_errors_fatal: true
  gather_facts: false
  roles:
    - settings
  tasks:
    - name: Move to the previous release
      ansible.builtin.include_role:
        name: release
        tasks_from: back
