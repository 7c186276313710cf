rule simulate:
    """Some blocks of replicates. The job is named after their settings and code."""
    output:
        "results/{name}/raw/jobs/{job}",
    params:
        scenario=lambda wildcards: STUDY.scenarios[wildcards.name].arguments,
    message:
        "Simulating {wildcards.name}"
    shell:
        "{COMMAND} simulate {output:q} {params.scenario:q}"


for number, plan in enumerate(STUDY.scenarios.values(), 1):

    rule:
        name:
            f"collect_{number}"
        input:
            plan.receipts,
        output:
            tables=plan.tables,
            stamp=plan.stamp,
        params:
            scenario=lambda wildcards, plan=plan: plan.arguments,
        message:
            f"Summarising {plan.scenario.name}"
        shell:
            "{COMMAND} collect {output.stamp:q} {params.scenario:q}"
