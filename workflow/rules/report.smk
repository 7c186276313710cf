rule report:
    input:
        [[plan.stamp, *plan.tables] for plan in STUDY.scenarios.values()],
    output:
        "reports/index.html",
        "reports/README.md",
        stamp=STUDY.stamp,
    threads: 8
    params:
        folders=[str(plan.folder) for plan in STUDY.scenarios.values()],
    message:
        "Writing reports/index.html"
    shell:
        "{COMMAND} report {output.stamp:q} {threads} {params.folders:q}"
