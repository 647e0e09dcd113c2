---
# roles/settings/defaults/main.yml lists what else can be set. The secrets go in vault.yml, beside this file.
site_domain: archive.example
tls_source: vault
backup_to: s3://archive-backups/keepsake

database_memory: 16G
search_memory: 8g
memcached_megabytes: 2048

# Anything that keepsake.yml takes.
keepsake_settings:
  mail:
    smtp: '{{ vault_smtp }}'
    from: no-reply@archive.example
  alerts:
    mail: [systems@archive.example]
    webhook: '{{ vault_alerts_webhook }}'
  backup:
    s3:
      endpoint: https://s3.example
      accessKey: '{{ vault_s3_access_key }}'
      secretKey: '{{ vault_s3_secret_key }}'

# Anything that traffic.yml takes.
keepsake_traffic:
  pools:
    people: { processes: 6 }
  queues:
    reading: { minconn: 96, maxconn: 192, fullconn: 768 }
