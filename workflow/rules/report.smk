rule report:
    input:
        STUDY.inputs,
    output:
        STUDY.pages,
        stamp=STUDY.stamp,
    threads: 8
    resources:
        runtime=STUDY.writing.runtime,
        mem_mb=lambda w, attempt, threads: threads * STUDY.writing.mem_mb(w, attempt),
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
        REPLICATIONS.pages,
        stamp=REPLICATIONS.stamp,
    resources:
        runtime=REPLICATIONS.writing.runtime,
        mem_mb=REPLICATIONS.writing.mem_mb,
    params:
        published=lambda wildcards: str(WORKFLOW / "replications" / "published"),
        folders=REPLICATIONS.folders,
    message:
        "Writing reports/replications.html"
    shell:
        "{COMMAND} replications {output.stamp:q} {params.published:q} {params.folders:q}"
