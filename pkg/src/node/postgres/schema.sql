-- Run with the schema of pgvector as the search path.
CREATE SCHEMA selfrag;

CREATE TABLE selfrag.format (version integer NOT NULL, embedder text NOT NULL);

CREATE TABLE selfrag.domains (name text PRIMARY KEY, number integer GENERATED ALWAYS AS IDENTITY);

-- `hash` is `origin:importer:SHA-256`, or the file's SHA-256 alone for importer 1.
CREATE TABLE selfrag.documents (id text PRIMARY KEY, domain text NOT NULL, hash text NOT NULL);

-- Each domain has its own partition and graph, so that no other's rows shape what is found in it.
CREATE TABLE selfrag.passages (
  id bigint GENERATED ALWAYS AS IDENTITY,
  domain text NOT NULL,
  document text NOT NULL REFERENCES selfrag.documents ON DELETE CASCADE,
  labels text[] NOT NULL,
  passage json NOT NULL,
  words tsvector NOT NULL, -- As words.ts gives them. Rows of importer 1 have only their text's.
  embedding halfvec(384) NOT NULL,
  PRIMARY KEY (domain, id)
) PARTITION BY LIST (domain);
CREATE INDEX ON selfrag.passages (document);
CREATE INDEX ON selfrag.passages USING gin (words);
CREATE INDEX ON selfrag.passages USING hnsw (embedding halfvec_ip_ops);

CREATE FUNCTION selfrag.permitted() RETURNS text[] LANGUAGE sql STABLE
RETURN nullif(current_setting('selfrag.domains', true), '')::text[];

ALTER TABLE selfrag.passages ENABLE ROW LEVEL SECURITY;
CREATE POLICY permitted ON selfrag.passages FOR SELECT USING (domain = ANY (selfrag.permitted()));

-- The passages that hold the query's rare words. Under row-level security PostgreSQL will not use
-- a text index, so this runs as the owner, keeps to the permitted domains, and gives only ids.
CREATE FUNCTION selfrag.matching(query text, count integer) RETURNS SETOF bigint
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_indexscan = off
SET plan_cache_mode = force_custom_plan AS $$
DECLARE domains text[] := selfrag.permitted();
BEGIN RETURN QUERY
  SELECT holder
  FROM (SELECT word FROM unnest(tsvector_to_array(to_tsvector('english', query))) word LIMIT 32) words,
    LATERAL (
      SELECT array_agg(id) AS ids FROM (
        SELECT id FROM selfrag.passages
        WHERE domain = ANY (domains) AND words @@ array_to_tsvector(ARRAY[word])::text::tsquery
        LIMIT 500
      ) some_holders
    ) holders,
    unnest(ids) holder
  WHERE cardinality(ids) < 500
  GROUP BY holder ORDER BY sum(ln(1000.0 / cardinality(ids))) DESC, holder LIMIT count;
END $$;
REVOKE ALL ON FUNCTION selfrag.matching FROM PUBLIC;

-- Owners and superusers bypass row-level security, so every search takes this role.
DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'selfrag_reader') THEN
    CREATE ROLE selfrag_reader NOLOGIN;
    GRANT selfrag_reader TO CURRENT_USER;
  END IF;
END $$;
GRANT USAGE ON SCHEMA selfrag TO selfrag_reader;
GRANT SELECT ON selfrag.format, selfrag.domains, selfrag.passages TO selfrag_reader;
GRANT EXECUTE ON FUNCTION selfrag.matching TO selfrag_reader;
