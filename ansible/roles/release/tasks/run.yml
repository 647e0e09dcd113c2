---
- name: Point at {{ release_wanted }}
  ansible.builtin.file:
    src: '{{ release_wanted }}'
    dest: '{{ keepsake_home }}/current'
    state: link
    follow: false
  register: release_link

- name: See whether the settings have changed
  ansible.builtin.stat:
    path: '{{ restart_flag }}'
  register: release_flag

# This returns when the host is serving.
- name: Start Keepsake, or restart it if anything has changed
  ansible.builtin.systemd:
    name: keepsake
    state: "{{ 'restarted' if release_link.changed or release_flag.stat.exists else 'started' }}"
    enabled: true
    daemon_reload: true
  register: release_started

- name: Move the shipping of the binary log to the same release  # noqa command-instead-of-module
  ansible.builtin.shell: '! systemctl is-active keepsake-backup-follow || systemctl restart keepsake-backup-follow'
  when: is_backup_host and release_started.changed
  changed_when: true

- name: Check that a request gets through to the database
  ansible.builtin.uri:
    url: http://127.0.0.1:20010/health
  register: release_health
  until: release_health.status == 200
  retries: 10
  delay: 2
  when: "'web' in group_names"

- name: Note that it has the new settings
  ansible.builtin.file:
    path: '{{ restart_flag }}'
    state: absent

- name: Give the load balancer time to see that it is back
  ansible.builtin.wait_for:
    timeout: 6
  when: release_started.changed and 'front_ends' in group_names and keepsake_hosts | length > 1
