---
- name: See which units have old settings
  ansible.builtin.find:
    paths: /run
    patterns: keepsake-restarts
    file_type: directory
  register: restarts_folder

- name: Restart them
  when: restarts_folder.matched > 0
  block:
    - name: List them
      ansible.builtin.command: ls /run/keepsake-restarts
      register: restarts_units
      changed_when: false

    - name: Wait until every Galera node is in the cluster, so that the others have a quorum without this one
      ansible.builtin.command: mariadb --batch --skip-column-names --execute "SHOW STATUS LIKE 'wsrep_cluster_size'"
      register: restarts_cluster
      until: restarts_cluster.stdout.split() | last | default(0) | int >= groups['databases'] | length
      retries: 12
      delay: 5
      changed_when: false
      when: is_galera and 'mariadb' in restarts_units.stdout_lines

    - name: Restart each
      ansible.builtin.systemd:
        name: '{{ item }}'
        state: restarted
        daemon_reload: true
      loop: '{{ restarts_units.stdout_lines }}'

    - name: Give them time to fail, or to be seen by the others
      ansible.builtin.wait_for:
        timeout: 5

    - name: Check that they run  # noqa command-instead-of-module
      ansible.builtin.command: systemctl is-active {{ item }}
      loop: '{{ restarts_units.stdout_lines }}'
      changed_when: false

    - name: Clear the notes
      ansible.builtin.file:
        path: /run/keepsake-restarts
        state: absent
