cores: all
scheduler: greedy
keep-going: true
rerun-incomplete: true
# Paths carry a digest of all that a result depends on, so other triggers would only repeat work.
rerun-triggers: mtime
quiet: [host, reason]
