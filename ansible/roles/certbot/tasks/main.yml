---
# Debian's package brings the timer that renews it.
- name: Install certbot
  ansible.builtin.apt:
    name: certbot
    install_recommends: false

- name: Write what is done with each new certificate
  ansible.builtin.copy:
    src: keepsake-certificate
    dest: /usr/local/sbin/keepsake-certificate
    mode: '0755'

- name: Ask for the first
  ansible.builtin.command:
    cmd: >-
      certbot certonly --non-interactive --agree-tos --email {{ certbot_email | quote }} --domain {{ site_domain }}
      --webroot --webroot-path /var/lib/keepsake-challenges --deploy-hook /usr/local/sbin/keepsake-certificate
    creates: /etc/letsencrypt/live/{{ site_domain }}/fullchain.pem
