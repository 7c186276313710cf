"""The true error of a fitted model: exact where a form exists, integrated elsewhere."""
