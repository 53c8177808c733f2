ALTER TABLE cards ADD COLUMN lifted_quarantine TEXT NOT NULL DEFAULT '';  -- the id of the last that an admin ended

CREATE INDEX attempts_by_claim ON attempts (claim_id);
