---
# After Galera has lost its quorum. Every node must answer, but for those that are gone for good: -e lost=db2,db3
- name: Begin the cluster again from the node that got furthest
  hosts: "databases{{ (',' ~ lost) | replace(',', ':!') if lost is defined else '' }}"
  become: true
  any_errors_fatal: true
  gather_facts: false
  roles:
    - settings
  tasks:
    - name: Recover the cluster
      ansible.builtin.include_role:
        name: mariadb
        tasks_from: recover
