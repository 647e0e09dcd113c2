---
# One that is waiting for a quorum ignores the request to stop. Whatever it has committed is on its disk.
- name: Stop MariaDB, by force if need be  # noqa command-instead-of-module
  ansible.builtin.shell: |
    timeout 60 systemctl stop mariadb || systemctl kill --signal=KILL mariadb
    systemctl stop mariadb
  changed_when: true
