-- Run with the schema of pgvector as the search path, and then matching.sql.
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
  -- Of a row's first passage, as tables.ts gives them. Only a table's first row has its head.
  table_number integer,
  cells json,
  table_head json,
  PRIMARY KEY (domain, id)
) PARTITION BY LIST (domain);
CREATE INDEX ON selfrag.passages (document);
CREATE INDEX ON selfrag.passages USING gin (words);
CREATE INDEX ON selfrag.passages USING hnsw (embedding halfvec_ip_ops);

CREATE FUNCTION selfrag.permitted() RETURNS text[] LANGUAGE sql STABLE
RETURN nullif(current_setting('selfrag.domains', true), '')::text[];

ALTER TABLE selfrag.passages ENABLE ROW LEVEL SECURITY;
CREATE POLICY permitted ON selfrag.passages FOR SELECT USING (domain = ANY (selfrag.permitted()));

-- Owners and superusers bypass row-level security, so every search takes this role.
DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'selfrag_reader') THEN
    CREATE ROLE selfrag_reader NOLOGIN;
    GRANT selfrag_reader TO CURRENT_USER;
  END IF;
END $$;
GRANT USAGE ON SCHEMA selfrag TO selfrag_reader;
GRANT SELECT ON selfrag.format, selfrag.domains, selfrag.passages TO selfrag_reader;
