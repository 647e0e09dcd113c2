---
- name: Install nftables
  ansible.builtin.apt:
    name: '{{ firewall_packages }}'
    install_recommends: false

- name: Ask SSH for its ports
  ansible.builtin.command: /usr/sbin/sshd -T
  register: firewall_ssh
  changed_when: false
  check_mode: false

- name: Write the rules
  ansible.builtin.template:
    src: nftables.conf.j2
    dest: /etc/nftables.conf
    mode: '0644'
    validate: nft --check --file %s
  notify: Load the firewall's rules

- name: Start the firewall
  ansible.builtin.systemd:
    name: nftables
    state: started
    enabled: true
