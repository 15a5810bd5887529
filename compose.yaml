# Scaled mode, for an HTTPS proxy on the host to stand in front of. See docs/hosting.md.

x-kith: &kith
  build: .
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  environment:
    KITH_BASE_URL: ${KITH_BASE_URL:?Set it to the public address}
    KITH_DATABASE_URL: postgresql://kith:${POSTGRES_PASSWORD:?Set it to letters and digits}@postgres/kith
    KITH_REDIS_URL: redis://redis/0
    KITH_PROXIES: 172.30.80.1 # The host, as these containers see it

x-web: &web
  <<: *kith
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
    interval: 10s
    start_period: 1m

services:
  web1:
    <<: *web
    ports: ["127.0.0.1:8000:8000"]
  web2:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]
  worker:
    <<: *kith
    command: [worker]
    deploy: { replicas: 2 }
    depends_on:
      web1: { condition: service_healthy }
  postgres:
    image: postgres:15
    restart: unless-stopped
    # By default a statement that fails is logged, with a member's text in it.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: kith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kith]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

networks:
  default:
    ipam:
      config: [{ subnet: 172.30.80.0/24, gateway: 172.30.80.1 }]

volumes:
  data:
  postgres:
