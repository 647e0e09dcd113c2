---
- name: Found the cluster, if there has never been one
  when: is_galera
  block:
    - name: Look for a quorum
      ansible.builtin.import_tasks: status.yml

    - name: Look for an earlier cluster
      ansible.builtin.stat:
        path: /var/lib/mysql/grastate.dat
      register: mariadb_earlier

    - name: Refuse to choose among the nodes of a cluster that is down
      ansible.builtin.assert:
        that: mariadb_with_quorum | length > 0 or not mariadb_earlier.stat.exists
        fail_msg: The cluster has no quorum. Run recover-database.yml.
        quiet: true

    - name: Refuse to found a cluster without asking every node
      ansible.builtin.assert:
        that: mariadb_with_quorum | length > 0 or groups['databases'] | difference(ansible_play_hosts) | length == 0
        fail_msg: No node in this run has a quorum. Run it on all of them.
        quiet: true

    # The others throw away what they hold, and take a copy of this one.
    - name: Refuse to replace a site's database by another node's
      ansible.builtin.command: test ! -e /var/lib/mysql/keepsake/works.ibd
      when: mariadb_with_quorum | length == 0 and inventory_hostname != groups['databases'][0]
      changed_when: false

    - name: Found it on the first node
      ansible.builtin.import_tasks: found.yml
      when: mariadb_with_quorum | length == 0 and inventory_hostname == groups['databases'][0]

# A node joins, and takes its copy, before its unit counts as started.
- name: Start each server in turn
  ansible.builtin.systemd:
    name: mariadb
    state: started
    enabled: true
    daemon_reload: true
  throttle: 1
