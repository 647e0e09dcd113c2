---
# Puts keepsake_traffic into effect. nginx and HAProxy reload, and no application is restarted.
- name: Apply the traffic rules
  hosts: application[0]
  become: true
  gather_facts: false
  roles:
    - settings
    - traffic
