---
search_home: /opt/keepsake-search/{{ search_archive | basename | regex_replace('\.tar.*', '') }}
search_config: /etc/keepsake-search
search_prefix: "{{ 'ES' if search_engine == 'elasticsearch' else 'OPENSEARCH' }}"

search_for_all:
  cluster.name: keepsake
  node.name: '{{ inventory_hostname }}'
  network.host: '{{ private_address }}'
  http.port: 9200
  transport.port: 9300
  path.data: /var/lib/keepsake-search/{{ search_engine }}
  path.logs: /var/log/keepsake-search
search_for_one:
  discovery.type: single-node
  # With one node there is nowhere to move shards to, and the watermarks would only make the index read-only.
  cluster.routing.allocation.disk.threshold_enabled: false
search_for_many:
  opensearch:
    discovery.seed_hosts: "{{ groups['search'] | map('extract', addresses) | list }}"
    cluster.initial_cluster_manager_nodes: "{{ groups['search'] }}"
  elasticsearch:
    discovery.seed_hosts: "{{ groups['search'] | map('extract', addresses) | list }}"
    cluster.initial_master_nodes: "{{ groups['search'] }}"
search_for_engine:
  opensearch: {}
  elasticsearch: { xpack.security.enabled: false, xpack.ml.enabled: false, ingest.geoip.downloader.enabled: false }
search_all_settings: >-
  {{ search_for_all | combine(search_for_many[search_engine] if groups['search'] | length > 1 else search_for_one,
  search_for_engine[search_engine], search_settings) }}
