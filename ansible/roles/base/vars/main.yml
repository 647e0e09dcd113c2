---
base_packages: [ca-certificates, systemd-timesyncd, xz-utils]
