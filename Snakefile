# The cross-validation study. README.md says how to run it.


include: "workflow/rules/plan.smk"


rule all:
    default_target: True
    input:
        "reports/index.html",
        STUDY.stamp,


rule replicate:
    input:
        "reports/replications.html",
        REPLICATIONS.stamp,


include: "workflow/rules/simulate.smk"
include: "workflow/rules/report.smk"
