---
# What an inventory can set. Every play begins with this role.

# Needed: site_domain, backup_to (a folder, or s3://BUCKET/FOLDER), each host's private_address, and the secrets that
# bin/new-vault makes.

# Merged over the keepsake.yml that is worked out from the inventory.
keepsake_settings: {}
# The site's traffic.yml.
keepsake_traffic: {}

# certbot (for one front end), vault, or self-signed (for a trial).
tls_source: self-signed

# The firewall lets these reach SSH.
ssh_from: [0.0.0.0/0, '::/0']
# If it is named, the other hosts are trusted only on this interface, such as wg0.
private_interface: ''
# More lines for nftables, such as 'udp dport 51820 accept' for WireGuard.
firewall_rules: []

# The buffer pool. On a machine of its own, give it two thirds of the memory.
database_memory: 1G
# A node that has been away for fewer changes than this catches up without a whole new copy.
database_catch_up_size: 2G
# haproxy or maxscale. MaxScale's role has never been run.
database_proxy: haproxy
# The path or address of MaxScale's .deb, from its makers.
maxscale_package: ''

redis_memory: 256mb
memcached_megabytes: 256

# opensearch or elasticsearch. Elasticsearch has never been run.
search_engine: opensearch
search_memory: 1g
search_settings: {}

# An archive is an address, or the whole path of a file on the machine that runs Ansible.
search_archive: '{{ search_archives[search_engine] }}'
search_archives:
  opensearch: >-
    https://artifacts.opensearch.org/releases/core/opensearch/3.5.0/opensearch-min-3.5.0-linux-{{ short_architecture }}.tar.gz
  elasticsearch: >-
    https://artifacts.elastic.co/downloads/elasticsearch/elasticsearch-9.1.5-linux-{{ ansible_architecture }}.tar.gz
node_archive: https://nodejs.org/dist/v24.11.1/node-v24.11.1-linux-{{ short_architecture }}.tar.xz
# With '', there are no PDF downloads.
typst_archive: https://github.com/typst/typst/releases/download/v0.15.1/typst-{{ ansible_architecture }}-unknown-linux-musl.tar.xz
# Left empty, this checkout is packed by bin/pack-release.
release_archive: ''

# On the database hosts, with room for the whole database twice: for verifying and restoring backups.
scratch_folder: /var/lib/keepsake-scratch
backup_time: '03:15'
backup_verify_time: 'Sun 05:15'
