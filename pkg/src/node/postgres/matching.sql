-- The passages that hold the query's rare words, of which `begun` is one more. Under row-level
-- security PostgreSQL will not use a text index, so this runs as the owner, keeps to the permitted
-- domains, and gives only ids.
CREATE FUNCTION selfrag.matching(query text, count integer, begun tsquery DEFAULT NULL)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_indexscan = off
SET plan_cache_mode = force_custom_plan AS $$
DECLARE domains text[] := selfrag.permitted();
BEGIN RETURN QUERY
  SELECT holder
  FROM (
      (SELECT array_to_tsvector(ARRAY[word])::text::tsquery AS sought
        FROM unnest(tsvector_to_array(to_tsvector('english', query))) word LIMIT 32)
      UNION ALL SELECT begun WHERE begun IS NOT NULL
    ) terms,
    LATERAL (
      SELECT array_agg(id) AS ids FROM (
        SELECT id FROM selfrag.passages WHERE domain = ANY (domains) AND words @@ sought LIMIT 500
      ) some_holders
    ) holders,
    unnest(ids) holder
  WHERE cardinality(ids) < 500
  GROUP BY holder ORDER BY sum(ln(1000.0 / cardinality(ids))) DESC, holder LIMIT count;
END $$;
REVOKE ALL ON FUNCTION selfrag.matching FROM PUBLIC;
GRANT EXECUTE ON FUNCTION selfrag.matching TO selfrag_reader;
