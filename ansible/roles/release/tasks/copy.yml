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

# The last host to be moved runs the last release that reached them all. It is noted on each before any is moved.
- name: Note the release to roll back to
  ansible.builtin.file:
    src: '{{ release_last_good }}'
    dest: '{{ keepsake_home }}/previous'
    state: link
    follow: false
    force: true
  vars:
    release_last_good: >-
      {{ ansible_play_hosts | select('in', keepsake_hosts) | map('extract', hostvars, ['release_in_use', 'stat'])
      | selectattr('exists') | map(attribute='lnk_target') | list | last | default('') }}
  when: release_in_use.stat.exists and release_last_good != 'releases/' ~ release_name
