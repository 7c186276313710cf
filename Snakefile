# The cross-validation study. README.md says how to run it.


include: "workflow/rules/plan.smk"


rule all:
    default_target: True
    input:
        "reports/index.html",
        STUDY.stamp,
        STUDY.inputs,


rule replicate:
    input:
        "reports/replications.html",
        REPLICATIONS.stamp,
        REPLICATIONS.inputs,


include: "workflow/rules/simulate.smk"
include: "workflow/rules/report.smk"
