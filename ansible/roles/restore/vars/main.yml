---
restore_folder: '{{ scratch_folder }}/restored'
