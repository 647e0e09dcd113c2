---
- name: Pack this checkout
  ansible.builtin.command: '{{ playbook_dir }}/../bin/pack-release'
  delegate_to: localhost
  become: false
  run_once: true  # noqa run-once[task]
  when: release_archive == ''
  register: release_packed
  changed_when: false
  check_mode: false

- name: Name the release
  ansible.builtin.set_fact:
    release_file: '{{ release_archive or release_packed.stdout }}'
    release_name: "{{ (release_archive or release_packed.stdout) | basename | regex_replace('\\.tar.*', '') }}"

- name: Unpack the release
  ansible.builtin.include_role:
    name: archive
  vars:
    archive_source: '{{ release_file }}'
    archive_folder: '{{ keepsake_home }}/releases/{{ release_name }}'
    archive_depth: 0

- name: See which release is in use
  ansible.builtin.stat:
    path: '{{ keepsake_home }}/current'
  register: release_in_use

# On every host before any is moved, so that a rollback after half a deploy brings them all to one release.
- name: Note the release to roll back to
  ansible.builtin.file:
    src: '{{ release_in_use.stat.lnk_target }}'
    dest: '{{ keepsake_home }}/previous'
    state: link
    follow: false
  when: release_in_use.stat.exists and release_in_use.stat.lnk_target != 'releases/' ~ release_name
