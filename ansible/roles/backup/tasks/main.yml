---
- name: Make the backup's folder
  ansible.builtin.file:
    path: '{{ backup_to }}'
    state: directory
    owner: keepsake
    mode: '0700'
  when: backup_is_folder

- name: Write the units
  ansible.builtin.template:
    src: job.service.j2
    dest: /etc/systemd/system/{{ item.key }}.service
    mode: '0644'
  loop: '{{ backup_jobs | dict2items }}'
  loop_control:
    label: '{{ item.key }}'
  notify: Restart the shipping

- name: Write the timers
  ansible.builtin.template:
    src: job.timer.j2
    dest: /etc/systemd/system/{{ item.key }}.timer
    mode: '0644'
  loop: '{{ backup_timed }}'
  loop_control:
    label: '{{ item.key }}'

- name: Take the first backup
  ansible.builtin.command:
    cmd: keepsake backup
    creates: '{{ keepsake_data }}/backup/state.json'

- name: Start the timers and the shipping
  ansible.builtin.systemd:
    name: '{{ item }}'
    state: started
    enabled: true
    daemon_reload: true
  loop: [keepsake-backup.timer, keepsake-backup-verify.timer, keepsake-backup-follow.service]
