"""From a scenario file to validated cells."""
