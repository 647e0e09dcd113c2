---
keepsake_packages: [haproxy]
keepsake_front_end_packages: [nginx]
keepsake_web_packages: [fonts-noto-core, fonts-noto-cjk, fonts-noto-color-emoji]
keepsake_migrating_packages: [percona-toolkit]
keepsake_backup_packages: [age, zstd]

keepsake_node: "{{ keepsake_home }}/{{ node_archive | basename | regex_replace('\\.tar.*', '') }}"
keepsake_typst: "{{ keepsake_home }}/typst-{{ (typst_archive | hash('sha1'))[:8] }}"
keepsake_makes_pdfs: "{{ typst_archive != '' and 'web' in group_names }}"
