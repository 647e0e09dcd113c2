---
backup_jobs:
  keepsake-backup: { does: takes a base backup, command: backup, at: '{{ backup_time }}' }
  keepsake-backup-verify:
    does: restores the backup and compares it
    command: backup verify --scratch {{ scratch_folder }}
    at: '{{ backup_verify_time }}'
  keepsake-backup-follow: { does: ships the binary log, command: backup follow }
backup_timed: "{{ backup_jobs | dict2items | selectattr('value.at', 'defined') | list }}"
backup_is_folder: "{{ backup_to is match('/') }}"
