---
# Puts keepsake_traffic into effect. nginx and HAProxy reload, and no application is restarted.
# The first host that answers sends them to the others.
- name: Apply the traffic rules
  hosts: application
  become: true
  gather_subset: [min]
  roles:
    - settings
    - traffic
