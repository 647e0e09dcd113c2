---
# Unpacks archive_source into archive_folder, once. archive_checksum is as get_url takes it, or empty.
- name: Look for {{ archive_folder }}
  ansible.builtin.stat:
    path: '{{ archive_folder }}'
  register: archive_unpacked

- name: Install {{ archive_folder }}
  when: not archive_unpacked.stat.exists
  vars:
    archive_is_remote: "{{ '://' in archive_source }}"
  block:
    # It is unpacked under another name, so that half of it is never taken for the whole.
    - name: Make a folder to unpack into
      ansible.builtin.file:
        path: '{{ archive_folder }}.new'
        state: directory
        mode: '0755'

    - name: Download {{ archive_source }}
      ansible.builtin.get_url:
        url: '{{ archive_source }}'
        dest: '{{ archive_folder }}.download'
        checksum: '{{ archive_checksum | default(omit, true) }}'
        mode: '0644'
      when: archive_is_remote

    - name: Unpack {{ archive_source | basename }}
      ansible.builtin.unarchive:
        src: "{{ archive_folder ~ '.download' if archive_is_remote else archive_source }}"
        remote_src: '{{ archive_is_remote }}'
        dest: '{{ archive_folder }}.new'
        extra_opts: [--no-same-owner, '--strip-components={{ archive_depth | default(1) }}']

    - name: Give it its name
      ansible.builtin.command:
        argv: [mv, '{{ archive_folder }}.new', '{{ archive_folder }}']
        creates: '{{ archive_folder }}'

    - name: Remove the download
      ansible.builtin.file:
        path: '{{ archive_folder }}.download'
        state: absent
