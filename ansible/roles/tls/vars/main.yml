---
tls_packages: [openssl]
tls_folder: /etc/keepsake/tls
