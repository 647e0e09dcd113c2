---
# roles/settings/defaults/main.yml lists what else can be set. The secrets go in vault.yml, beside this file.
site_domain: archive.example
tls_source: certbot
certbot_email: systems@archive.example
backup_to: s3://archive-backups/keepsake

# Anything that keepsake.yml takes.
keepsake_settings:
  mail:
    smtp: '{{ vault_smtp }}'
    from: no-reply@archive.example
  alerts:
    mail: [systems@archive.example]
  backup:
    s3:
      endpoint: https://s3.example
      accessKey: '{{ vault_s3_access_key }}'
      secretKey: '{{ vault_s3_secret_key }}'

# Anything that traffic.yml takes.
keepsake_traffic:
  classes:
    reading:
      limits: { address: 600/5m }
