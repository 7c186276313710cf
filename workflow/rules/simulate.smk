# Each rule's output is a stamp, named after all that its work depends on. The files themselves
# are replaced only once the new ones are whole. See docs/development.md.


rule simulate:
    """Some blocks of replicates, into the raw cache."""
    output:
        local("{raw}/jobs/{job}.{turn,[ab]}"),
    log:
        local("{raw}/logs/{job}.{turn}.log"),
    resources:
        runtime=lambda w, attempt: PLANS.scenario(w.raw).needs(w.job).runtime(attempt),
        mem_mb=lambda w, attempt: PLANS.scenario(w.raw).needs(w.job).mem_mb(attempt),
    params:
        scenario=lambda w: PLANS.scenario(w.raw).arguments,
    message:
        "Simulating into {wildcards.raw}"
    shell:
        step("simulate {output:q} {params.scenario:q}")


rule collect:
    """A scenario's tables, in its folder."""
    input:
        lambda w: paths(PLANS.scenario(w.folder).receipts),
    output:
        local("{folder}/.simlib/stamps/{stamp}"),
    log:
        local("{folder}/.simlib/logs/{stamp}.log"),
    resources:
        runtime=lambda w, attempt: PLANS.scenario(w.folder).collecting.runtime(attempt),
        mem_mb=lambda w, attempt: PLANS.scenario(w.folder).collecting.mem_mb(attempt),
    params:
        scenario=lambda w: PLANS.scenario(w.folder).arguments,
    message:
        "Completing {wildcards.folder}"
    shell:
        step("collect {output:q} {params.scenario:q}")
