---
- name: Write the rules
  ansible.builtin.copy:
    content: '{{ keepsake_traffic | default({}) | to_nice_yaml(sort_keys=false) }}'
    dest: '{{ keepsake_data }}/traffic.yml'
    owner: keepsake
    group: keepsake
    mode: '0644'
    # Rules with a mistake would keep the next start from working.
    validate: >-
      sh -c 'folder=$(mktemp -d) && cp "$1" "$folder/traffic.yml" && chown -R keepsake "$folder" && trap "rm -r $folder" EXIT
      && keepsake traffic explain GET / --data "$folder"' check %s
  register: traffic_file

# Even if the file is as it was, since a host may have been away the last time.
- name: Put them into effect on every host
  ansible.builtin.command: keepsake traffic apply
  run_once: true  # noqa run-once[task]
  changed_when: traffic_file.changed
