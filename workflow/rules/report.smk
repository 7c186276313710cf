rule report:
    input:
        [[plan.stamp, *plan.tables] for plan in STUDY.scenarios.values()],
    output:
        "reports/index.html",
        stamp=STUDY.stamp,
    params:
        folders=[str(plan.folder) for plan in STUDY.scenarios.values()],
    message:
        "Writing reports/index.html"
    shell:
        "{COMMAND} report {output.stamp:q} {params.folders:q}"
