---
- name: Make the user
  ansible.builtin.user:
    name: keepsake-search
    system: true
    home: /var/lib/keepsake-search
    create_home: false
    shell: /usr/sbin/nologin

- name: Install the server
  ansible.builtin.include_role:
    name: archive
  vars:
    archive_source: '{{ search_archive }}'
    archive_checksum: sha512:{{ search_archive }}.sha512
    archive_folder: '{{ search_home }}'

# The server makes its keystore here.
- name: Make the folder for the settings
  ansible.builtin.file:
    path: '{{ search_config }}'
    state: directory
    owner: keepsake-search
    mode: '0750'

- name: Read the makers' options for Java
  ansible.builtin.slurp:
    src: '{{ search_home }}/config/jvm.options'
  register: search_java

- name: Write the settings
  ansible.builtin.template:
    src: '{{ item.template }}.j2'
    dest: '{{ item.file }}'
    mode: '0644'
  loop:
    - { template: search.yml, file: '{{ search_config }}/{{ search_engine }}.yml' }
    - { template: jvm.options, file: '{{ search_config }}/jvm.options' }
    - { template: log4j2.properties, file: '{{ search_config }}/log4j2.properties' }
    - { template: keepsake-search.service, file: /etc/systemd/system/keepsake-search.service }
  loop_control:
    label: '{{ item.file }}'
  notify: Restart search

- name: Let it map its indexes into memory
  ansible.builtin.copy:
    dest: /etc/sysctl.d/keepsake-search.conf
    content: "vm.max_map_count = 1048576\n"
    mode: '0644'
  notify: Load the kernel's settings

- name: Note a restart only if it was running already
  ansible.builtin.meta: flush_handlers

- name: Start the server
  ansible.builtin.systemd:
    name: keepsake-search
    state: started
    enabled: true
    daemon_reload: true
