# ARGON_ENGINE_SOURCE=../argon docker compose up --build --abort-on-container-exit --exit-code-from bench
services:
  mongo:
    image: mongo:7.0.43
    command: [mongod, --replSet, rs0, --bind_ip_all, --quiet]
    # mongod keeps a dropped sandbox's files open for minutes, and dies at Docker's 1,024.
    ulimits:
      nofile: {soft: 64000, hard: 64000}
    healthcheck:
      # It initiates the set and waits for a primary. After that it only looks
      # for a mark, because starting mongosh would take CPU from the benchmark.
      test:
        - CMD-SHELL
        - >-
          test -e /dev/shm/ready || { mongosh --quiet --eval '
          try { rs.status() } catch { rs.initiate({_id: "rs0", members: [{_id: 0, host: "mongo:27017"}]}) };
          quit(db.hello().isWritablePrimary ? 0 : 1)' && touch /dev/shm/ready; }
      interval: 3s
      timeout: 20s
      retries: 40

  bench:
    build: .
    command: [run]
    depends_on:
      mongo:
        condition: service_healthy
    # So that the report can give mongod's CPU time and memory.
    pid: service:mongo
    # Time to drop the fixtures after Ctrl-C.
    stop_grace_period: 2m
    environment:
      ARGON_ENGINE_SOURCE: /engine
      MONGODB_URI: mongodb://mongo:27017/?replicaSet=rs0
    volumes:
      - type: bind
        source: ${ARGON_ENGINE_SOURCE:?set ARGON_ENGINE_SOURCE to the path of the checkout to measure}
        target: /engine
        read_only: true
      - type: bind
        source: ./results
        target: /bench/results
