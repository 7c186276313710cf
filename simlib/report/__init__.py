"""The report. It reads result tables and never simulates."""
