rule simulate:
    """Some blocks of replicates. The job is named after their settings and code."""
    output:
        "{folder}/raw/jobs/{job}",
    params:
        scenario=lambda wildcards: PLANS[wildcards.folder].arguments,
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
        params:
            scenario=lambda wildcards, plan=plan: plan.arguments,
        message:
            f"Completing {plan.folder}"
        shell:
            "{COMMAND} collect {output.stamp:q} {params.scenario:q}"
