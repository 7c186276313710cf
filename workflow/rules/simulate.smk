rule simulate:
    """Some blocks of replicates. The job is named after their settings and code."""
    output:
        "{folder}/raw/jobs/{job}",
    resources:
        runtime=lambda w, attempt: PLANS[w.folder].needs(w.job).runtime(w, attempt),
        mem_mb=lambda w, attempt: PLANS[w.folder].needs(w.job).mem_mb(w, attempt),
    params:
        scenario=lambda w: PLANS[w.folder].arguments,
    message:
        "Simulating {wildcards.folder}"
    shell:
        "{COMMAND} simulate {output:q} {params.scenario:q}"


for number, plan in enumerate(PLANS.values(), 1):

    rule:
        name:
            f"collect_{plan.folder.parent.name}_{number}"
        input:
            plan.receipts,
        output:
            tables=plan.tables,
            stamp=plan.stamp,
        resources:
            runtime=plan.collecting.runtime,
            mem_mb=plan.collecting.mem_mb,
        params:
            scenario=lambda wildcards, plan=plan: plan.arguments,
        message:
            f"Completing {plan.folder}"
        shell:
            "{COMMAND} collect {output.stamp:q} {params.scenario:q}"
