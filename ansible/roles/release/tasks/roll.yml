---
- name: Move to the new release
  block:
    - name: Run {{ release_name }}
      ansible.builtin.include_tasks: run.yml
      vars:
        release_wanted: releases/{{ release_name }}
  rescue:
    - name: Read why it failed
      ansible.builtin.command: journalctl --unit keepsake --lines 30 --no-pager --output cat
      register: release_journal
      changed_when: false

    - name: Run the old release again
      ansible.builtin.include_tasks: run.yml
      vars:
        release_wanted: '{{ release_in_use.stat.lnk_target }}'
      when: release_in_use.stat.exists and release_in_use.stat.lnk_target != 'releases/' ~ release_name

    - name: Stop the deploy
      ansible.builtin.fail:
        msg:
          - '{{ release_name }} did not come up on this host. To take back the hosts before it too, run rollback.yml.'
          - '{{ release_journal.stdout_lines }}'

- name: List the releases
  ansible.builtin.find:
    paths: '{{ keepsake_home }}/releases'
    file_type: directory
  register: release_folders

- name: See which is the previous one
  ansible.builtin.stat:
    path: '{{ keepsake_home }}/previous'
  register: release_previous

- name: Remove the older ones
  ansible.builtin.file:
    path: '{{ item }}'
    state: absent
  loop: "{{ release_folders.files | map(attribute='path') | list }}"
  when: item | basename not in [release_name, release_previous.stat.lnk_target | default('') | basename]
