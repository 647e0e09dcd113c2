---
restore_folder: /var/lib/keepsake-restored
