# Run from this folder, which has the seccomp profile. See docs/container.md.
name: berth

services:
  berth:
    image: ${BERTH_IMAGE:-localhost/berth:0.1.0}
    restart: unless-stopped
    # Only this machine reaches them. Without the address, Docker would open them to every network, past a firewall too.
    ports:
      - 127.0.0.1:9223:9223 # the console and takeover links
      - 127.0.0.1:9224:9224 # MCP over HTTP
    volumes:
      - data:/data
      # The key is apart, so that a copy of the data opens no login.
      - key:/key
    read_only: true
    tmpfs:
      - /tmp
    shm_size: 1g
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
      # The engine's own profile forbids the namespaces that Chrome's sandbox is made of.
      - seccomp=./seccomp.json
    # The last checkpoints are made in this time.
    stop_grace_period: 30s

volumes:
  data:
  key:
