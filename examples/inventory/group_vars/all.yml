ansible_user: deploy
jump_host: hop1.example.com
log_days: 30
