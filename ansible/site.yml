---
# Sets everything up, or puts it back as it should be. docs/ansible.md explains the playbooks.
- name: Set up the machines and their servers
  ansible.builtin.import_playbook: servers.yml

- name: Deploy the application
  ansible.builtin.import_playbook: deploy.yml

- name: Apply the traffic rules
  ansible.builtin.import_playbook: traffic.yml

- name: Get a certificate from Let's Encrypt
  hosts: front_ends
  become: true
  roles:
    - settings
    - role: certbot
      when: tls_source == 'certbot'

- name: Begin the backups
  hosts: databases[0]
  become: true
  roles:
    - settings
    - backup
