rule report:
    input:
        STUDY.inputs,
    output:
        "reports/index.html",
        "reports/README.md",
        stamp=STUDY.stamp,
    threads: 8
    params:
        folders=STUDY.folders,
    message:
        "Writing reports/index.html"
    shell:
        "{COMMAND} report {output.stamp:q} {threads} {params.folders:q}"


rule replications_page:
    input:
        REPLICATIONS.inputs,
    output:
        "reports/replications.html",
        "reports/replications.md",
        stamp=REPLICATIONS.stamp,
    params:
        published=lambda wildcards: str(WORKFLOW / "replications" / "published"),
        folders=REPLICATIONS.folders,
    message:
        "Writing reports/replications.html"
    shell:
        "{COMMAND} replications {output.stamp:q} {params.published:q} {params.folders:q}"
