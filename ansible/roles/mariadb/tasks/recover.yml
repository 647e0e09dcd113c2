---
- name: Look for a quorum
  ansible.builtin.import_tasks: status.yml

- name: Choose a node, and found the cluster on it
  when: mariadb_with_quorum | length == 0
  vars:
    mariadb_counts: >-
      {{ ansible_play_hosts | map('extract', hostvars, ['mariadb_position', 'stdout'])
      | map('regex_search', '(?<=:)-?\d+') | map('int', -1) | list }}
    mariadb_furthest: '{{ ansible_play_hosts[mariadb_counts.index(mariadb_counts | max)] }}'
  block:
    # One that is waiting for a quorum ignores the request to stop. It has nothing to lose.
    - name: Stop every node  # noqa command-instead-of-module
      ansible.builtin.shell: |
        timeout 30 systemctl stop mariadb || systemctl kill --signal=KILL mariadb
        systemctl stop mariadb
      changed_when: true

    - name: Ask each how far it got
      ansible.builtin.command: galera_recovery
      register: mariadb_position
      changed_when: false

    - name: Forget the old cluster's members
      ansible.builtin.file:
        path: /var/lib/mysql/gvwstate.dat
        state: absent

    - name: Let the furthest node found a cluster
      ansible.builtin.lineinfile:
        path: /var/lib/mysql/grastate.dat
        regexp: '^safe_to_bootstrap:'
        line: 'safe_to_bootstrap: 1'
      when: inventory_hostname == mariadb_furthest

    - name: Found it
      ansible.builtin.import_tasks: found.yml
      when: inventory_hostname == mariadb_furthest

- name: Start the others
  ansible.builtin.systemd:
    name: mariadb
    state: started
  throttle: 1
