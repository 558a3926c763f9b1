-- Each change is one statement, so that a node which is paused holds no lock that another waits for.
-- Times that decide anything are the database's own. Those in milliseconds come from records.

CREATE TABLE berth.facts (name text PRIMARY KEY, value text NOT NULL);

-- One run of a listener. A command that uses the store has a row too, without an address.
CREATE TABLE berth.nodes (
  id text PRIMARY KEY,
  address text,
  version text NOT NULL,
  rules text NOT NULL DEFAULT '',
  joined_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  revived_at timestamptz NOT NULL DEFAULT '-infinity',
  lease_until timestamptz NOT NULL,
  is_draining boolean NOT NULL DEFAULT false,
  awake integer NOT NULL DEFAULT 0,
  room integer NOT NULL DEFAULT 0,
  -- The sum of the revisions of `topics` that it has read.
  seen bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 20);

CREATE TABLE berth.sessions (
  id text PRIMARY KEY,
  principal text NOT NULL,
  name text,
  created_at bigint NOT NULL,
  last_used_at bigint NOT NULL,
  ended_at bigint,
  -- False while it is being opened.
  is_stored boolean NOT NULL DEFAULT true,
  record bytea NOT NULL,
  -- What a list shows of its tabs, sealed. An open session has none while a node holds it.
  overview bytea,
  node text REFERENCES berth.nodes ON DELETE SET NULL,
  epoch bigint NOT NULL DEFAULT 0,
  must_close boolean NOT NULL DEFAULT false,
  -- Whether a person has allowed it a site or scripts, and whether it has a login on loan.
  has_permissions boolean NOT NULL DEFAULT false,
  borrowed text[] NOT NULL DEFAULT '{}'
);
CREATE UNIQUE INDEX ON berth.sessions (name, principal) WHERE ended_at IS NULL AND name IS NOT NULL;
CREATE INDEX ON berth.sessions (principal, created_at) WHERE ended_at IS NULL;
CREATE INDEX ON berth.sessions (last_used_at) WHERE ended_at IS NULL;
CREATE INDEX ON berth.sessions (last_used_at) WHERE ended_at IS NULL AND name IS NULL;
CREATE INDEX ON berth.sessions (ended_at) WHERE ended_at IS NOT NULL;
CREATE INDEX ON berth.sessions (node) WHERE node IS NOT NULL;
CREATE INDEX ON berth.sessions (id) WHERE ended_at IS NULL AND must_close;
CREATE INDEX ON berth.sessions (id) WHERE ended_at IS NULL AND has_permissions;

-- The number of each principal's open sessions.
CREATE TABLE berth.counts (principal text PRIMARY KEY, sessions bigint NOT NULL);

CREATE TABLE berth.records (
  kind text NOT NULL,
  key text COLLATE "C" NOT NULL,
  value bytea NOT NULL,
  -- Only the node that holds this session may change the record.
  session text REFERENCES berth.sessions ON DELETE CASCADE,
  blobs text[] NOT NULL DEFAULT '{}',
  PRIMARY KEY (kind, key)
);
CREATE INDEX ON berth.records (session) WHERE session IS NOT NULL;

-- The blobs to which no record points: those being uploaded, and those that were replaced.
CREATE TABLE berth.garbage (blob text PRIMARY KEY, due timestamptz NOT NULL DEFAULT now() + interval '1 hour');
CREATE INDEX ON berth.garbage (due);

-- How often each kind of record that all nodes keep in memory has changed.
CREATE TABLE berth.topics (name text PRIMARY KEY, revision bigint NOT NULL);

CREATE TABLE berth.locks (name text PRIMARY KEY, node text NOT NULL REFERENCES berth.nodes ON DELETE CASCADE);

-- The actions whose answers have not reached their clients.
CREATE TABLE berth.marks (
  request text PRIMARY KEY,
  mark text NOT NULL,
  node text NOT NULL,
  made_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE berth.calls (principal text NOT NULL, made_at timestamptz NOT NULL);
CREATE INDEX ON berth.calls (principal, made_at);

CREATE TABLE berth.journal (
  number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  hash text NOT NULL UNIQUE,
  line text NOT NULL
);

CREATE VIEW berth.live_nodes AS SELECT * FROM berth.nodes WHERE lease_until > clock_timestamp();

CREATE FUNCTION berth.count_sessions() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  change integer := (TG_OP <> 'DELETE' AND NEW.ended_at IS NULL)::integer
    - (TG_OP <> 'INSERT' AND OLD.ended_at IS NULL)::integer;
BEGIN
  IF change <> 0 THEN
    INSERT INTO berth.counts VALUES (coalesce(NEW.principal, OLD.principal), change)
    ON CONFLICT (principal) DO UPDATE SET sessions = berth.counts.sessions + change;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER count_sessions AFTER INSERT OR DELETE OR UPDATE OF ended_at ON berth.sessions
FOR EACH ROW EXECUTE FUNCTION berth.count_sessions();

CREATE FUNCTION berth.discard_blobs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO berth.garbage SELECT unnest(OLD.blobs) EXCEPT SELECT unnest(NEW.blobs) ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
CREATE TRIGGER discard_blobs AFTER UPDATE OR DELETE ON berth.records
FOR EACH ROW WHEN (OLD.blobs <> '{}') EXECUTE FUNCTION berth.discard_blobs();

-- Fails unless the writer has its lease, and the session at that epoch. Nobody takes the session until the caller ends.
CREATE FUNCTION berth.check_writer(writer text, of_session text, at_epoch bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM berth.live_nodes WHERE id = writer;
  IF NOT FOUND THEN
    RAISE 'the lease has ended' USING ERRCODE = 'BL001';
  END IF;
  IF of_session IS NOT NULL THEN
    PERFORM FROM berth.sessions WHERE id = of_session AND node = writer AND epoch = at_epoch FOR NO KEY UPDATE;
    IF NOT FOUND THEN
      RAISE 'the session has moved' USING ERRCODE = 'BL002';
    END IF;
  END IF;
END $$;

CREATE FUNCTION berth.announce(topic text) RETURNS void LANGUAGE sql AS $$
  INSERT INTO berth.topics VALUES (topic, 1) ON CONFLICT (name) DO UPDATE SET revision = berth.topics.revision + 1;
$$;

-- Stores a record, or removes it for a null value. With `compares`, it returns false unless the record is as expected.
CREATE FUNCTION berth.write_record(
  writer text, of_session text, at_epoch bigint, of_kind text, of_key text,
  compares boolean, expected bytea, new_value bytea, new_blobs text[], topic text
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  stored berth.records;
  added text[];
  kept bigint;
BEGIN
  PERFORM berth.check_writer(writer, of_session, at_epoch);
  PERFORM pg_advisory_xact_lock(hashtext(of_kind), hashtext(of_key));
  SELECT * INTO stored FROM berth.records WHERE kind = of_kind AND key = of_key;
  IF compares AND stored.value IS DISTINCT FROM expected THEN
    RETURN false;
  END IF;
  added := ARRAY(SELECT unnest(new_blobs) EXCEPT SELECT unnest(stored.blobs));
  DELETE FROM berth.garbage WHERE blob = ANY (added) AND due > clock_timestamp() + interval '1 minute';
  GET DIAGNOSTICS kept = ROW_COUNT;
  IF kept <> cardinality(added) THEN
    RAISE 'the upload took over an hour';
  END IF;
  IF new_value IS NULL THEN
    DELETE FROM berth.records WHERE kind = of_kind AND key = of_key;
  ELSE
    INSERT INTO berth.records VALUES (of_kind, of_key, new_value, of_session, new_blobs)
    ON CONFLICT (kind, key) DO UPDATE SET value = new_value, blobs = new_blobs;
  END IF;
  IF topic IS NOT NULL THEN
    PERFORM berth.announce(topic);
  END IF;
  RETURN true;
END $$;

-- Adds a session that the writer holds at epoch 0. Says why not, if it does not.
CREATE FUNCTION berth.create_session(
  writer text, of_session text, whose text, called text, at_ms bigint, new_record bytea,
  most_of_principal bigint, most_of_all bigint
) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  PERFORM berth.check_writer(writer, NULL, NULL);
  PERFORM pg_advisory_xact_lock(hashtext('berth.sessions'));
  IF called IS NOT NULL AND EXISTS (SELECT FROM berth.sessions WHERE name = called AND principal = whose AND ended_at IS NULL) THEN
    RETURN 'name';
  ELSIF (SELECT sessions FROM berth.counts WHERE principal = whose) >= most_of_principal THEN
    RETURN 'principal';
  ELSIF (SELECT sum(sessions) FROM berth.counts) >= most_of_all THEN
    RETURN 'all';
  END IF;
  INSERT INTO berth.sessions (id, principal, name, created_at, last_used_at, is_stored, record, node)
  VALUES (of_session, whose, called, at_ms, at_ms, false, new_record, writer);
  RETURN NULL;
END $$;

-- Gives the writer a session that no live node holds, and returns it with its last overview.
CREATE FUNCTION berth.take_session(writer text, of_session text) RETURNS SETOF berth.sessions LANGUAGE plpgsql AS $$
DECLARE
  taken berth.sessions;
BEGIN
  PERFORM berth.check_writer(writer, NULL, NULL);
  SELECT * INTO taken FROM berth.sessions WHERE id = of_session FOR NO KEY UPDATE;
  IF NOT FOUND THEN
    RETURN;
  END IF;
  IF taken.node <> writer THEN
    -- The lock keeps the holder from reviving meanwhile. After an outage of the database, it gets a moment to do so.
    PERFORM FROM berth.nodes WHERE id = taken.node AND lease_until <= clock_timestamp() FOR SHARE;
    IF NOT FOUND OR (SELECT revived_at FROM berth.nodes WHERE id = writer) > clock_timestamp() - interval '2 seconds' THEN
      RETURN;
    END IF;
  END IF;
  IF NOT taken.is_stored THEN
    DELETE FROM berth.sessions WHERE id = of_session;
    RETURN;
  END IF;
  taken.epoch := taken.epoch + 1;
  UPDATE berth.sessions SET node = writer, epoch = taken.epoch, overview = CASE WHEN ended_at IS NOT NULL THEN overview END
  WHERE id = of_session;
  RETURN NEXT taken;
END $$;

-- Counts a call, unless the period has its fill. Returns how many it has, and the seconds to wait if this one is refused.
CREATE FUNCTION berth.count_call(whose text, most bigint, seconds float8, OUT used bigint, OUT wait float8) LANGUAGE plpgsql AS $$
DECLARE
  since timestamptz := clock_timestamp() - make_interval(secs => seconds);
BEGIN
  PERFORM set_config('synchronous_commit', 'off', true), pg_advisory_xact_lock(hashtext('berth.calls'), hashtext(whose));
  DELETE FROM berth.calls WHERE principal = whose AND made_at <= since;
  SELECT count(*) INTO used FROM berth.calls WHERE principal = whose;
  IF used < most THEN
    INSERT INTO berth.calls VALUES (whose, clock_timestamp());
    used := used + 1;
  ELSE
    SELECT extract(epoch FROM made_at - since) INTO wait FROM berth.calls WHERE principal = whose
    ORDER BY made_at OFFSET used - most LIMIT 1;
  END IF;
END $$;
