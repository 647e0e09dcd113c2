---
firewall_packages: [nftables, netbase]
