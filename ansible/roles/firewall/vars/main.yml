---
firewall_packages: [nftables]
