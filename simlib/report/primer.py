"""For a newcomer: what the schemes are, why validate at all, and what the report's words mean."""

from collections.abc import Sequence

from simlib.report.blocks import Block, Bullets, Paragraph, Plot, Section
from simlib.report.figures.split_diagram import three_schemes

_SCHEMES = (
    "You have one table of data, and you want to know how well a model fitted to it will predict "
    "new rows. A validation scheme answers that by hiding some rows while the model is fitted, and "
    "then testing the model on them. A holdout hides one random share of the rows, once: an 80/20 "
    "holdout hides a fifth. K-fold cross-validation splits the rows into K parts, called folds, "
    "and hides each in turn, so every row is tested once. Leave-one-out is K-fold with one row in "
    "each fold. A repeated scheme shuffles the rows again and averages the results, so “5-fold ×4” "
    "is 5-fold done four times, which takes 20 fits."
)
_TRAINING_ERROR = (
    "A model is fitted to make its errors on the training rows small, so those errors say little "
    "about new rows. The more flexible the model, the lower its training error. Its error on new "
    "rows usually follows a U: it falls while the model learns the signal, and rises once the "
    "model starts to learn the noise."
)
_TERMS = {
    "Population.": "The source of the rows: a formula, or a large real table. Because the "
    "simulation knows the population, it can work out how good any fitted model really is.",
    "Learner.": "A method of fitting a model, such as ridge regression or a decision tree.",
    "Setting.": "One combination of a population, a learner and a number of rows, n.",
    "Replicate.": "One dataset of n rows drawn from the population. Each setting has many.",
    "True error, or truth.": "The error on new data of the model fitted to all n rows. This is "
    "what a scheme tries to estimate. Another dataset would give another model, with another true "
    "error. The average over datasets is called the expected error.",
    "Bias.": "The average of the estimate minus the truth. A scheme that understates the error is "
    "optimistic, and one that overstates it is pessimistic.",
    "SD.": "The standard deviation of the estimate: how much it varies between datasets.",
    "RMSE.": "The root mean square of the estimate minus the truth, which is the estimate's "
    "typical distance from the truth. Lower is better, and it is the best single number for "
    "comparing schemes. Like bias and SD, it describes the estimate and not the model.",
    "Points and percentages.": "A point is 0.01 of a score such as accuracy or AUC. A bias or an "
    "RMSE in percent is a share of the true error, so 10% of an error rate of 0.30 is 3 points.",
    "Coverage.": "The share of datasets in which an interval contains the truth.",
    "Type I error.": "The share of datasets in which a test finds a difference that is not there.",
    "Monte Carlo error.": "The uncertainty in a result that comes from simulating a limited number "
    "of datasets. It is written in brackets, as in 12% (±1).",
    "Nested cross-validation.": "All tuning is done inside each training split, so the test rows "
    "play no part in it. The interval of Bates, Hastie and Tibshirani (2024) has the same name, "
    "but it tunes nothing: its inner folds measure the uncertainty of the estimate.",
}


def primer(u_curve: Sequence[Plot]) -> list[Section]:
    training: list[Block] = [Paragraph(_TRAINING_ERROR), *u_curve]
    terms = Bullets([Paragraph(text, term) for term, text in _TERMS.items()])
    return [
        Section("schemes", "Three ways to test a model", [Paragraph(_SCHEMES), three_schemes()]),
        Section("training-error", "Why the training error misleads", training),
        Section("terms", "The terms that this report uses", [terms]),
    ]
