-- With matching.sql after it, this gives what schema.sql does. It rewrites no row.
ALTER TABLE selfrag.passages ADD table_number integer, ADD cells json, ADD table_head json;
DROP FUNCTION selfrag.matching;
UPDATE selfrag.format SET version = 2;
