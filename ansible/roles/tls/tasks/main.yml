---
- name: Install OpenSSL
  ansible.builtin.apt:
    name: '{{ tls_packages }}'
    install_recommends: false

- name: Make the folders for the certificate and for proving the domain
  ansible.builtin.file:
    path: '{{ item }}'
    state: directory
    group: keepsake
    mode: '0750'
  loop: [/etc/keepsake, '{{ tls_folder }}', /var/lib/keepsake-challenges]

- name: Check that the vault has them
  ansible.builtin.assert:
    that: "'BEGIN CERTIFICATE' in vault_tls_certificate | default('') and 'PRIVATE KEY' in vault_tls_key | default('')"
    fail_msg: With tls_source vault, put the text of the PEM files in vault_tls_certificate and vault_tls_key.
    quiet: true
  when: tls_source == 'vault'

- name: Write the certificate and its key from the vault
  ansible.builtin.copy:
    content: '{{ item.value }}'
    dest: '{{ tls_folder }}/{{ item.key }}.pem'
    group: keepsake
    mode: '0640'
  loop: "{{ {'certificate': vault_tls_certificate | default(''), 'key': vault_tls_key | default('')} | dict2items }}"
  no_log: true
  when: tls_source == 'vault'
  notify: Ask for a restart

# With certbot, this serves until the site is up and can prove its domain.
- name: Sign a certificate ourselves, if there is none
  ansible.builtin.command:
    cmd: >-
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -noenc -days 90 -subj /CN={{ site_domain }}
      -addext subjectAltName=DNS:{{ site_domain }} -keyout key.pem -out certificate.pem
    chdir: '{{ tls_folder }}'
    creates: certificate.pem

- name: Let nginx read the key
  ansible.builtin.file:
    path: '{{ tls_folder }}/key.pem'
    group: keepsake
    mode: '0640'
