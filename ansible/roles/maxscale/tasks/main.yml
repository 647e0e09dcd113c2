---
# Written from MaxScale's documentation for 24.02, and never run. See docs/cluster.md for its licence.
- name: Install MaxScale
  ansible.builtin.apt:
    deb: '{{ maxscale_package }}'
    policy_rc_d: 101

- name: Write the settings
  ansible.builtin.template:
    src: maxscale.cnf.j2
    dest: /etc/maxscale.cnf
    group: maxscale
    mode: '0640'
  diff: false
  notify: Restart MaxScale

- name: Note a restart only if it was running already
  ansible.builtin.meta: flush_handlers

- name: Start MaxScale
  ansible.builtin.systemd:
    name: maxscale
    state: started
    enabled: true
