---
- name: Refuse to decide without asking every node
  ansible.builtin.assert:
    that: groups['databases'] | difference(ansible_play_hosts + (lost | default('')).split(',')) | length == 0
    fail_msg: A node that is left out may be running, or be ahead. Include it, or switch it off and name it with -e lost=NAME.
    quiet: true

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
    - name: Stop every node
      ansible.builtin.import_tasks: stop.yml

    - name: Ask each how far it got
      ansible.builtin.command: galera_recovery
      register: mariadb_position
      changed_when: false

    - name: Check that they share one history
      ansible.builtin.assert:
        that: >-
          ansible_play_hosts | map('extract', hostvars, ['mariadb_position', 'stdout']) | map('regex_search', '[0-9a-f-]{36}')
          | select | reject('match', '00000000-') | unique | list | length == 1
        fail_msg: The nodes are from different clusters, as after a restore. Empty /var/lib/mysql on those that are out of date.
        quiet: true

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
