name: rushlight

services:
  rushlight:
    build: .
    env_file: .env
    volumes:
      - data:/var/lib/rushlight
    restart: unless-stopped
    init: true
    # It finishes the answers under way, and then any erasure or backup.
    stop_grace_period: 1m
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local # which, unlike the default, drops old logs

volumes:
  data:
