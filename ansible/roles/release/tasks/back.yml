---
- name: See which release came before
  ansible.builtin.stat:
    path: '{{ keepsake_home }}/previous'
  register: release_previous

- name: Check that there was one
  ansible.builtin.assert:
    that: release_previous.stat.exists
    fail_msg: This host has had only one release.
    quiet: true

- name: Run it
  ansible.builtin.include_tasks: run.yml
  vars:
    release_wanted: '{{ release_previous.stat.lnk_target }}'
