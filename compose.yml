services:
  keepsake:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 150s
    ports: ['127.0.0.1:3000:3000']
    volumes: ['data:/data']

volumes:
  data:
